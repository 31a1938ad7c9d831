/** The service behind {@link dev.tailrace.client.testing.FakeTailrace}. */
package dev.tailrace.client.internal.fake;
