package dev.tailrace.service.view;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.tailrace.contract.Ticks;
import dev.tailrace.service.catalog.Grants;
import dev.tailrace.service.catalog.Instances;
import dev.tailrace.service.encoding.Messages;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.v1.Absent;
import dev.tailrace.v1.Value;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RowPredicateTest {
    private static final Scope BOAT = new Scope(
            Instances.of(
                    "Id int",
                    "Price decimal",
                    "Code nchar",
                    "Launch day date",
                    "Tag uniqueidentifier",
                    "Sold bit",
                    "Ratio real",
                    "Opens time",
                    "Notes ntext",
                    "Total int computed",
                    "Any sql_variant"),
            Grants.ALL);
    private static final Value NULL = Messages.absent(Absent.ABSENT_NULL);
    private static final List<Value> NULLS = Collections.nCopies(11, NULL);
    private static final List<Value> ROW = List.of(
            Value.newBuilder().setInteger(7).build(),
            Value.newBuilder().setDecimal("12345678901234567890.1000").build(),
            Value.newBuilder().setText("EU   ").build(),
            Value.newBuilder()
                    .setDate((int) LocalDate.of(2027, 1, 2).toEpochDay())
                    .build(),
            Value.newBuilder()
                    .setUuid(ByteString.fromHex("00112233445566778899aabbccddeeff"))
                    .build(),
            Value.newBuilder().setBoolean(true).build(),
            Value.newBuilder().setReal(0.1f).build(),
            Value.newBuilder().setTime(Ticks.of(LocalTime.of(9, 30))).build());

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            id == 7 && CODE == "EU"                                  ; true  ; false
            Id in [1, 7]                                             ; true  ; false
            Id > 6.5                                                 ; true  ; false
            !(Id > 7)                                                ; true  ; false
            Id > 7 || Code == null                                   ; false ; true
            Code != "US"                                             ; true  ; true
            Code.lowerAscii().startsWith("e")                        ; true  ; false
            Code == "`Id`"                                           ; false ; false
            Price == decimal("12345678901234567890.1")               ; true  ; false
            Price == decimal("12345678901234567890.1001")            ; false ; false
            Price > decimal("12345678901234567890.0999")             ; true  ; false
            Price - decimal("12345678901234567890") == 0.1           ; true  ; false
            Price - decimal("12345678901234567890") in [0.1, 2]      ; true  ; false
            Price > 10 && 10.5 < Price && Price != 3                 ; true  ; false
            Price == null                                            ; false ; true
            Price != null && `launch day` != null && Tag != null     ; true  ; false
            `Launch day` >= timestamp("2027-01-02T00:00:00Z")        ; true  ; false
            Tag == uuid("00112233-4455-6677-8899-AABBCCDDEEFF")      ; true  ; false
            Sold                                                     ; true  ; false
            !Sold                                                    ; false ; false
            Sold && Id == 7                                          ; true  ; false
            Sold ? Id == 7 : false                                   ; true  ; false
            Ratio == 0.1                                             ; true  ; false
            Opens < duration("10h")                                  ; true  ; false
            Id in [7, null]                                          ; true  ; true
            !(Code in ["US", null])                                  ; true  ; false
            Price in [1.5, null]                                     ; false ; true
            Tag in [null]                                            ; false ; true
            `Launch day` in [null]                                   ; false ; true
            Sold || Id == null                                       ; true  ; true
            Id == null || Sold                                       ; true  ; true
            !(Sold && Id != null)                                    ; false ; true
            Sold || Sold                                             ; true  ; false
            !(Sold && Sold)                                          ; false ; false
            (true ? Sold : false) || Id == null                      ; true  ; true
            (Sold ? true : false) || Id == null                      ; true  ; true
            r'''\\d'`Id`'x'''.size() == 9 && `Id` == 7               ; true  ; false
            '''a'`Id`'b'''.size() == 8                               ; true  ; true
            """)
    void judgesRowsExactlyAndNullsAsUnknown(String text, boolean ofRow, boolean ofNulls) {
        RowPredicate predicate = new RowPredicate(text, BOAT);

        assertThat(predicate.test(ROW)).isEqualTo(ofRow);
        assertThat(predicate.test(NULLS)).isEqualTo(ofNulls);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            Nope == 1                            ; no column 'Nope'
            extra == 1                           ; extra is not captured
            Notes == "x"                         ; uses Notes
            Total > 1                            ; computed
            Any == 1                             ; sql_variant
            Id == "7"                            ; not valid CEL
            Price == "7"                         ; not valid CEL
            Id + 1                               ; not valid CEL
            Id = 1                               ; not valid CEL
            [1].exists(Id, Id > 0)               ; not valid CEL
            Price > 12345678901234567890.0999    ; Write decimal("12345678901234567890.0999")
            Price > decimal("1,5")               ; malformed decimal
            Price > 1234567890123456789e-2       ; Write decimal("1234567890123456789e-2")
            Tag == uuid("1-2-3-4-5")             ; malformed uuid
            Tag == uuid("00112233-4455-6677-8899-aabbccddeef") ; malformed uuid
            Price > decimal("1e999999999")       ; malformed decimal
            `Launch day` > timestamp("2027")     ; malformed timestamp
            """)
    void refusesWhatCannotBeRightByName(String text, String message) {
        assertThatThrownBy(() -> new RowPredicate(text, BOAT))
                .isInstanceOf(TailraceException.class)
                .hasMessageContaining(message)
                .hasMessageContaining("dbo.Boat");
    }

    @Test
    void refusesPredicatesPastTheCostLimit() {
        assertThatThrownBy(() -> new RowPredicate("Id in [" + "1,".repeat(600) + "2]", BOAT))
                .hasMessageContaining("500 terms");
        assertThatThrownBy(() -> new RowPredicate("(".repeat(2_000) + "Sold" + ")".repeat(2_000), BOAT))
                .isInstanceOf(TailraceException.class);
        assertThatThrownBy(() -> new RowPredicate("Sold" + " ".repeat(5_000), BOAT))
                .hasMessageContaining("4096 characters");
    }

    @Test
    void aFailureOnARowIsAnErrorThatQuotesNoValue() {
        assertThatThrownBy(() -> new RowPredicate("1 / (Id - 7) == 1", BOAT).test(ROW))
                .hasMessageContaining("divide by zero");
        assertThatThrownBy(() -> new RowPredicate("int(Code) == 1", BOAT).test(ROW))
                .hasMessageContaining("failed on a row")
                .hasMessageNotContaining("EU")
                .hasNoCause();
    }
}
