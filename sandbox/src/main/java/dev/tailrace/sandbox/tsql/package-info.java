/** The words and the grammar of T-SQL's queries. */
package dev.tailrace.sandbox.tsql;
