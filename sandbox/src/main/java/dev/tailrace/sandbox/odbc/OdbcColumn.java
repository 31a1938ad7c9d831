package dev.tailrace.sandbox.odbc;

import dev.tailrace.sandbox.api.SqlType;
import dev.tailrace.sandbox.api.SqlType.Kind;
import dev.tailrace.sandbox.catalog.TableColumn;
import dev.tailrace.sandbox.types.TypeFacts;
import dev.tailrace.sandbox.types.Types;
import dev.tailrace.sandbox.types.Types.Family;

/** A column as {@code sp_columns_100} describes it to an ODBC 3 client. */
final class OdbcColumn {
    static final String COLUMNS = """
            COLUMN_NAME sysname, DATA_TYPE smallint, TYPE_NAME sysname, PRECISION int, LENGTH int, SCALE smallint,
            RADIX smallint, NULLABLE smallint, REMARKS varchar(254), COLUMN_DEF nvarchar(4000), SQL_DATA_TYPE smallint,
            SQL_DATETIME_SUB smallint, CHAR_OCTET_LENGTH int, ORDINAL_POSITION int, IS_NULLABLE varchar(254),
            SS_IS_SPARSE smallint, SS_IS_COLUMN_SET smallint, SS_IS_COMPUTED smallint, SS_IS_IDENTITY smallint,
            SS_UDT_CATALOG_NAME sysname, SS_UDT_SCHEMA_NAME sysname, SS_UDT_ASSEMBLY_TYPE_NAME nvarchar(max),
            SS_XML_SCHEMACOLLECTION_CATALOG_NAME sysname, SS_XML_SCHEMACOLLECTION_SCHEMA_NAME sysname,
            SS_XML_SCHEMACOLLECTION_NAME sysname, SS_DATA_TYPE tinyint""";

    private OdbcColumn() {}

    static Object[] describe(TableColumn column, int ordinal) {
        SqlType type = column.type();
        Family family = Types.family(type);
        int code = code(type.kind());
        int bytes = Math.max(0, TypeFacts.maxLength(type));
        boolean scaled = family == Family.INTEGER || family == Family.EXACT || family == Family.TEMPORAL;
        boolean identity = column.identity() != null;
        String name = column.alias() != null
                ? column.alias()
                : Types.name(type.kind()) + (!identity ? "" : family == Family.EXACT ? "() identity" : " identity");
        return new Object[] {
            column.name(),
            code,
            name,
            precision(type),
            bytes,
            scaled ? TypeFacts.scale(type) : null,
            Types.number(type) ? (Object) (family == Family.APPROXIMATE ? 2 : 10) : null,
            flag(column.nullable()),
            null,
            column.fallback() == null ? null : stored(column.fallback().text()),
            code,
            null,
            Types.text(type) || Types.binary(type) ? bytes : null,
            ordinal,
            column.nullable() ? "YES" : "NO",
            flag(column.sparse()),
            0,
            flag(column.computed()),
            flag(identity),
            null,
            null,
            null,
            null,
            null,
            null,
            0
        };
    }

    /** SQL Server keeps a default in parentheses, and a number in a second pair. */
    private static String stored(String written) {
        String bare = written.replaceFirst("^\\(+([^()]*)\\)+$", "$1");
        return bare.matches("-?[\\d.]+") ? "((" + bare + "))" : "(" + bare + ")";
    }

    private static int flag(boolean value) {
        return value ? 1 : 0;
    }

    private static int precision(SqlType type) {
        return switch (type.kind()) {
            case TEXT, IMAGE -> Integer.MAX_VALUE;
            case NTEXT -> Integer.MAX_VALUE / 2;
            case UNIQUEIDENTIFIER -> 36;
            case TIMESTAMP -> 8;
            default -> Math.max(type.length(), TypeFacts.precision(type));
        };
    }

    private static int code(Kind kind) {
        return switch (kind) {
            case CHAR -> 1;
            case NUMERIC -> 2;
            case DECIMAL, MONEY, SMALLMONEY -> 3;
            case INT -> 4;
            case SMALLINT -> 5;
            case FLOAT -> 6;
            case REAL -> 7;
            case VARCHAR -> 12;
            case DATE -> 91;
            case SMALLDATETIME, DATETIME, DATETIME2 -> 93;
            case TEXT -> -1;
            case BINARY, TIMESTAMP -> -2;
            case VARBINARY -> -3;
            case IMAGE -> -4;
            case BIGINT -> -5;
            case TINYINT -> -6;
            case BIT -> -7;
            case NCHAR -> -8;
            case NVARCHAR -> -9;
            case NTEXT -> -10;
            case UNIQUEIDENTIFIER -> -11;
            case SQL_VARIANT -> -150;
            case HIERARCHYID, GEOGRAPHY, GEOMETRY -> -151;
            case XML -> -152;
            case TIME -> -154;
            case DATETIMEOFFSET -> -155;
        };
    }
}
