/** Turns the contract's messages into the SDK's types. */
package dev.tailrace.client.internal.decode;
