/** A stand-in for the service, for the unit tests of handlers. */
package dev.tailrace.client.testing;
