/** Places to keep a subscription's position. */
package dev.tailrace.client.checkpoint;
