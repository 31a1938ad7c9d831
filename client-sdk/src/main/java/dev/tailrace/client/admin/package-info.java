/** Setting up and diagnosing Change Data Capture. Begin at {@link dev.tailrace.client.admin.Admin}. */
package dev.tailrace.client.admin;
