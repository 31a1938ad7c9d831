/** The server's side of TDS 7.4, the protocol that SQL Server drivers speak, as [MS-TDS] specifies it. */
package dev.tailrace.sandbox.tds;
