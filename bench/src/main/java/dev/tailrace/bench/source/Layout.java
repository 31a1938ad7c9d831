package dev.tailrace.bench.source;

import static java.util.stream.Collectors.joining;

import dev.tailrace.bench.tally.Image;
import dev.tailrace.bench.tally.Sum;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.UUID;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns of a table. Each value follows from the row's id twice over: in T-SQL to write it, in Java to check it. */
public record Layout(List<Column> columns) {
    /** The expression is over the bigint {@code id}. */
    public record Column(String name, String type, String expression, LongFunction<@Nullable Object> value) {}

    private static final LocalDateTime FIRST_DAY = LocalDateTime.of(2024, 1, 1, 0, 0);
    private static final String NOTE = " ships from Zürich by rail; ring twice, leave it at the gate";
    private static final int CUSTOMER = 1;

    /** Ten mixed columns, of about 200 bytes in all. */
    public static final Layout PLAIN = new Layout(List.of(
            new Column("Id", "bigint", "id", id -> id),
            new Column("Customer", "int", "id * 7919 % 100000", Layout::customer),
            new Column("Quantity", "smallint", "NULLIF(id % 50, 0)", id -> id % 50 == 0 ? null : id % 50),
            new Column(
                    "Price",
                    "decimal(18,4)",
                    "CAST(id * 37 % 9999991 AS decimal(12,0)) * 0.0001",
                    id -> BigDecimal.valueOf(id * 37 % 9_999_991, 4)),
            new Column("Ratio", "float", "CAST(id AS float) / 7", id -> id / 7.0),
            new Column("Active", "bit", "id % 2", id -> id % 2 == 1),
            new Column(
                    "Created",
                    "datetime2(6)",
                    "DATEADD(millisecond, CAST(id * 13 AS int), CAST('2024-01-01' AS datetime2(6)))",
                    id -> FIRST_DAY.plus(id * 13, ChronoUnit.MILLIS)),
            new Column(
                    "Token",
                    "uniqueidentifier",
                    "CONCAT('6F9619FF-8B86-4011-B42D-', 100000000000 + id)",
                    id -> UUID.fromString("6F9619FF-8B86-4011-B42D-" + (100_000_000_000L + id))),
            new Column("Code", "varchar(20)", "CONCAT('SKU-', id)", id -> "SKU-" + id),
            new Column("Note", "nvarchar(100)", "CONCAT(id, N'" + NOTE + "')", id -> id + NOTE)));

    /** 200 columns: the plain ones, twenty times. */
    public static Layout wide() {
        return new Layout(IntStream.range(0, 20)
                .boxed()
                .flatMap(copy -> PLAIN.columns.stream()
                        .map(column -> copy == 0
                                ? column
                                : new Column(column.name + copy, column.type, column.expression, column.value)))
                .toList());
    }

    /** The plain columns and a megabyte of text. */
    public static Layout large() {
        Column body = new Column(
                "Body",
                "varchar(max)",
                "REPLICATE(CAST(1000000000 + id AS varchar(max)), 100000)",
                id -> Long.toString(1_000_000_000 + id).repeat(100_000));
        return new Layout(Stream.concat(PLAIN.columns.stream(), Stream.of(body)).toList());
    }

    public static long customer(long id) {
        return id * 7919 % 100_000;
    }

    public Layout first(int count) {
        return new Layout(columns.subList(0, count));
    }

    public String names() {
        return columns.stream().map(Column::name).collect(joining(","));
    }

    String definition() {
        return columns.stream()
                .map(column -> column.name + " " + column.type + (column.name.equals("Id") ? " PRIMARY KEY" : " NULL"))
                .collect(joining(", "));
    }

    String selectList() {
        return columns.stream()
                .map(column -> "CAST(" + column.expression + " AS " + column.type + ")")
                .collect(joining(", "));
    }

    /** What a reader must receive for these rows. */
    public Sum sum(Image image, LongStream ids) {
        return ids.mapToObj(id -> new Sum(1, hash(image, id))).reduce(Sum.ZERO, Sum::plus);
    }

    /** What a reader must receive when {@code Customer} rises by one in these rows. */
    Sum sumOfUpdates(LongStream ids) {
        return ids.mapToObj(id -> new Sum(
                        1,
                        hash(Image.BEFORE_UPDATE, id)
                                + Image.AFTER_UPDATE.hash(
                                        columns.size(), at -> at == CUSTOMER ? customer(id) + 1 : value(at, id))))
                .reduce(Sum.ZERO, Sum::plus);
    }

    private long hash(Image image, long id) {
        return image.hash(columns.size(), at -> value(at, id));
    }

    private @Nullable Object value(int column, long id) {
        return columns.get(column).value.apply(id);
    }
}
