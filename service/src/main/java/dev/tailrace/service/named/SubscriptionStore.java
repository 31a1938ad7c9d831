package dev.tailrace.service.named;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.sql.SqlFailure;
import dev.tailrace.service.sql.SqlRow;
import dev.tailrace.service.sql.SqlSession;
import dev.tailrace.service.state.StateDatabase;
import dev.tailrace.v1.CreateSubscriptionRequest;
import io.smallrye.mutiny.Uni;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The definitions of named subscriptions in the state database. */
public final class SubscriptionStore {
    private static final String ALL = "SELECT owner, definition FROM tailrace.subscriptions";
    private static final String NAMED = " WHERE name = CAST(@P1 AS varchar(100))";
    private static final String ADD =
            "INSERT INTO tailrace.subscriptions (name, owner, definition) VALUES (@P1, @P2, @P3)";
    private static final String LOCK = "UPDATE tailrace.subscriptions SET owner = owner" + NAMED;
    private static final String REMOVE = "DELETE FROM tailrace.subscriptions" + NAMED;

    private final StateDatabase state;

    public SubscriptionStore(StateDatabase state) {
        this.state = state;
    }

    StateDatabase state() {
        return state;
    }

    Uni<List<Definition>> all() {
        return state.run(sql -> sql.query(ALL + " ORDER BY name")).map(SubscriptionStore::definitions);
    }

    Uni<Optional<Definition>> find(String name) {
        return state.run(sql -> sql.query(ALL + NAMED, List.of(name)))
                .map(rows -> definitions(rows).stream().findFirst());
    }

    /** Does nothing if the name is taken. The second argument runs in the same transaction, here as below. */
    Uni<Void> add(Definition definition, Function<SqlSession, Uni<Void>> partitions) {
        List<Object> row = List.of(
                definition.name(), definition.owner(), definition.request().toByteArray());
        return state.run(sql -> sql.inTransaction(() -> sql.execute(ADD, row).chain(() -> partitions.apply(sql)))
                .onFailure(failure -> failure instanceof SqlFailure refused && refused.isDuplicate())
                .recoverWithNull());
    }

    Uni<Void> alter(String name, Function<SqlSession, Uni<Void>> partitions) {
        return change(LOCK, name, partitions);
    }

    Uni<Void> remove(String name, Function<SqlSession, Uni<Void>> partitions) {
        return change(REMOVE, name, partitions);
    }

    private Uni<Void> change(String statement, String name, Function<SqlSession, Uni<Void>> partitions) {
        return state.run(sql -> sql.inTransaction(() -> sql.execute(statement, List.of(name))
                .chain(found -> found == 0 ? Steps.done() : partitions.apply(sql))));
    }

    private static List<Definition> definitions(List<SqlRow> rows) {
        List<Definition> definitions = new ArrayList<>();
        for (SqlRow row : rows) {
            try {
                definitions.add(new Definition(row.text(0), CreateSubscriptionRequest.parseFrom(row.bytes(1))));
            } catch (InvalidProtocolBufferException damaged) {
                throw new IllegalStateException("tailrace.subscriptions holds a damaged definition", damaged);
            }
        }
        return definitions;
    }
}
