/** The Tailrace Java SDK. Begin at {@link dev.tailrace.client.TailraceClient}. */
package dev.tailrace.client;
