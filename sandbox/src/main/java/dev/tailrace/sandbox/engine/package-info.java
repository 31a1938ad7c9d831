/** Sessions, and the statements they run. */
package dev.tailrace.sandbox.engine;
