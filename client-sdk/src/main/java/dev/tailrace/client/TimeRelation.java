package dev.tailrace.client;

/** Which commit near a time is meant, as in {@code sys.fn_cdc_map_time_to_lsn}. */
public enum TimeRelation {
    LARGEST_LESS_THAN,
    LARGEST_LESS_THAN_OR_EQUAL,
    SMALLEST_GREATER_THAN,
    SMALLEST_GREATER_THAN_OR_EQUAL
}
