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
    private static final String ALL = "SELECT owner, definition, version FROM tailrace.subscriptions";
    private static final String NAMED = " WHERE name = CAST(@P1 AS varchar(100))";
    private static final String ADD =
            "INSERT INTO tailrace.subscriptions (name, owner, definition, version) VALUES (@P1, @P2, @P3, @P4)";
    private static final String AS_READ = NAMED + " AND version = @P2";
    private static final String ALTER = "UPDATE tailrace.subscriptions SET version = @P3" + AS_READ;
    private static final String REMOVE = "DELETE FROM tailrace.subscriptions" + AS_READ;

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
                definition.name(), definition.owner(), definition.request().toByteArray(), definition.version());
        return state.run(sql -> sql.inTransaction(() -> sql.execute(ADD, row).chain(() -> partitions.apply(sql)))
                .onFailure(failure -> failure instanceof SqlFailure refused && refused.isDuplicate())
                .recoverWithNull());
    }

    /** Like the next, does nothing and returns false if the subscription was reset or deleted since it was read. */
    Uni<Boolean> alter(Definition read, Function<SqlSession, Uni<Void>> partitions) {
        return change(ALTER, List.of(read.name(), read.version(), Definition.newVersion()), partitions);
    }

    Uni<Boolean> remove(Definition read, Function<SqlSession, Uni<Void>> partitions) {
        return change(REMOVE, List.of(read.name(), read.version()), partitions);
    }

    private Uni<Boolean> change(String statement, List<Object> parameters, Function<SqlSession, Uni<Void>> partitions) {
        return state.run(sql -> sql.inTransaction(() -> sql.execute(statement, parameters)
                .map(changed -> changed > 0)
                .call(found -> found ? partitions.apply(sql) : Steps.done())));
    }

    private static List<Definition> definitions(List<SqlRow> rows) {
        List<Definition> definitions = new ArrayList<>();
        for (SqlRow row : rows) {
            try {
                definitions.add(
                        new Definition(row.text(0), CreateSubscriptionRequest.parseFrom(row.bytes(1)), row.number(2)));
            } catch (InvalidProtocolBufferException damaged) {
                throw new IllegalStateException("tailrace.subscriptions holds a damaged definition", damaged);
            }
        }
        return definitions;
    }
}
