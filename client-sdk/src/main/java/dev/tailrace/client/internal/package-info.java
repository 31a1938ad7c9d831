/** Runs subscriptions. Nothing here or below is part of the API. */
package dev.tailrace.client.internal;
