/** What the wire protocol and the SQL engine know of each other. */
package dev.tailrace.sandbox.api;
