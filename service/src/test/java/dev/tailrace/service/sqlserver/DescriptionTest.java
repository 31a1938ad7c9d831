package dev.tailrace.service.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.service.catalog.Instance;
import dev.tailrace.service.catalog.TableName;
import dev.tailrace.service.sql.SqlRow;
import dev.tailrace.service.view.Views;
import dev.tailrace.v1.TableSelection;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class DescriptionTest {
    private static final int INSTANCE = 1;
    private static final int TABLE = 2;

    private static SqlRow row(@Nullable Object... values) {
        return new SqlRow(values);
    }

    private static SqlRow column(int id, String name, String type) {
        return row(0, id, name, type, 4, 0, 0, null, true, false);
    }

    private static Instance describe(List<SqlRow> ownColumns) {
        List<SqlRow> columns = List.of(column(1, "id", "int"), column(2, "shape", "vector"));
        Metadata metadata = new Metadata(
                Map.of(INSTANCE, List.of(row(INSTANCE, "id", 1, false), row(INSTANCE, "shape", 2, false))),
                Map.of(INSTANCE, List.of(row(INSTANCE, 1))),
                Map.of(),
                Map.of(
                        INSTANCE,
                        Stream.concat(columns.stream(), ownColumns.stream()).toList(),
                        TABLE,
                        columns),
                Map.of(),
                Set.of());
        Outline.Structure structure = new Outline.Structure(
                INSTANCE,
                TABLE,
                "dbo_t",
                LocalDateTime.MIN,
                Optional.of(new TableName("dbo", "t")),
                Optional.empty(),
                true,
                false,
                false,
                List.of());
        return Description.of(structure, metadata, Optional.empty()).instance();
    }

    @Test
    void anUnknownTypeFailsOnlySubscribersOfItsColumn() {
        Instance instance = describe(List.of(column(3, "__$command_id", "int")));

        Views narrow = Views.NONE.of(
                Map.of(instance, TableSelection.newBuilder().addColumns("id").build()));

        assertThat(narrow.get(instance).schema().getColumnsCount()).isOne();
        assertThat(new SelectList(List.of(), instance.columns(), false).sql()).isEqualTo("t.[id]");
        assertThatThrownBy(() -> Views.NONE.of(Map.of(instance, TableSelection.getDefaultInstance())))
                .hasMessageContaining("Column shape of dbo.t has the type vector");
    }

    @Test
    void aChangeTableFromBeforeCommandIdsIsRefusedByName() {
        assertThatThrownBy(describe(List.of())::requireReadable).hasMessageContaining("dbo.t has no __$command_id");
    }
}
