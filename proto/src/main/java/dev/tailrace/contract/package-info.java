/** The parts of the {@code tailrace.v1} contract that protobuf cannot express, shared by the service and the SDK. */
package dev.tailrace.contract;
