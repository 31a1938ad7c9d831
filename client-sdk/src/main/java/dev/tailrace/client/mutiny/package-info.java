/** Subscriptions as Mutiny streams. Add {@code io.smallrye.reactive:mutiny} to use this package. */
package dev.tailrace.client.mutiny;
