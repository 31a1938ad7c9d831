/** Opens gRPC calls and keeps a stream going across them. */
package dev.tailrace.client.internal.rpc;
