/** What a database holds, and who may use it. */
package dev.tailrace.sandbox.catalog;
