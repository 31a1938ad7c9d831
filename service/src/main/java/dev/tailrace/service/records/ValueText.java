package dev.tailrace.service.records;

import com.google.protobuf.ByteString;
import dev.tailrace.contract.Ticks;
import dev.tailrace.contract.Uuids;
import dev.tailrace.service.catalog.ColumnType;
import dev.tailrace.v1.DateTimeOffset;
import dev.tailrace.v1.Value;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;

/** Values as text: as the archive and the console write them, and as people type them. */
public final class ValueText {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();
    private static final Pattern PLAIN = Pattern.compile("[+-]?(\\d{1,80}(\\.\\d{0,80})?|\\.\\d{1,80})");
    private static final Pattern SCIENTIFIC = Pattern.compile(PLAIN.pattern() + "([eE][+-]?\\d{1,3})?");

    private ValueText() {}

    /** For every kind of value that has content of its own. */
    public static String of(Value value) {
        return switch (value.getKindCase()) {
            case BOOLEAN -> Boolean.toString(value.getBoolean());
            case INTEGER -> Long.toString(value.getInteger());
            case REAL -> Float.toString(value.getReal());
            case DOUBLE -> Double.toString(value.getDouble());
            case DECIMAL -> value.getDecimal();
            case TEXT -> value.getText();
            case BINARY -> hex(value.getBinary());
            case UTF16 -> hex(value.getUtf16());
            case DATE -> LocalDate.ofEpochDay(value.getDate()).toString();
            case TIME -> DateTimeFormatter.ISO_LOCAL_TIME.format(Ticks.toTime(value.getTime()));
            case DATE_TIME -> DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(Ticks.toDateTime(value.getDateTime()));
            case DATE_TIME_OFFSET ->
                DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
                        Ticks.toDateTime(value.getDateTimeOffset().getDateTime())
                                .atOffset(ZoneOffset.ofTotalSeconds(
                                        60 * value.getDateTimeOffset().getOffsetMinutes())));
            case UUID -> Uuids.read(value.getUuid().asReadOnlyByteBuffer()).toString();
            case ABSENT, VARIANT, FRAGMENTED, KIND_NOT_SET ->
                throw new IllegalArgumentException("No text for " + value.getKindCase());
        };
    }

    /** Throws {@link IllegalArgumentException} or {@link java.time.DateTimeException} if the text is not of the type. */
    public static Value parse(String type, String typed) {
        Value.Builder value = Value.newBuilder();
        String text = typed.strip();
        return (switch (ColumnType.Kind.of(type)) {
                    case BOOLEAN -> value.setBoolean(bit(text));
                    case INTEGER -> value.setInteger(Long.parseLong(text));
                    case REAL -> value.setReal((float) finite(Float.parseFloat(number(text, SCIENTIFIC))));
                    case DOUBLE -> value.setDouble(finite(Double.parseDouble(number(text, SCIENTIFIC))));
                    case DECIMAL -> value.setDecimal(number(text, PLAIN));
                    case TEXT -> value.setText(typed);
                    case BINARY -> value.setBinary(bytes(text));
                    case DATE ->
                        value.setDate(Math.toIntExact(
                                LocalDate.parse(text.replace('/', '-')).toEpochDay()));
                    case TIME -> value.setTime(Ticks.of(LocalTime.parse(text)));
                    case DATE_TIME -> value.setDateTime(Ticks.of(LocalDateTime.parse(iso(text))));
                    case DATE_TIME_OFFSET -> {
                        OffsetDateTime time = OffsetDateTime.parse(iso(text));
                        yield value.setDateTimeOffset(DateTimeOffset.newBuilder()
                                .setDateTime(Ticks.of(time.toLocalDateTime()))
                                .setOffsetMinutes(time.getOffset().getTotalSeconds() / 60));
                    }
                    case UUID -> value.setUuid(uuid(text));
                    case VARIANT, UNKNOWN -> throw new IllegalArgumentException("No text for " + type);
                })
                .build();
    }

    static ByteString bytes(String text) {
        return ByteString.copyFrom(HEX.parseHex(text.replaceFirst("^0[xX]", "")));
    }

    private static String hex(ByteString bytes) {
        return "0x" + HEX.formatHex(bytes.toByteArray());
    }

    private static boolean bit(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "1", "true" -> true;
            case "0", "false" -> false;
            default -> throw new IllegalArgumentException("Not a bit");
        };
    }

    private static String number(String text, Pattern form) {
        if (!form.matcher(text).matches()) {
            throw new IllegalArgumentException("Not a number");
        }
        return text;
    }

    /** A number that is too large for its type parses as infinity. */
    private static double finite(double number) {
        if (Double.isInfinite(number)) {
            throw new IllegalArgumentException("Too large");
        }
        return number;
    }

    private static ByteString uuid(String text) {
        ByteString bytes = bytes(text.replaceAll("[-{}]", ""));
        if (bytes.size() != 16) {
            throw new IllegalArgumentException("Not a GUID");
        }
        return bytes;
    }

    private static String iso(String typed) {
        String text = typed.replace('/', '-');
        return text.length() == "2027-01-02".length()
                ? text + "T00:00"
                : text.replaceFirst("(?<=^.{10}) +", "T").replace(" ", "");
    }
}
