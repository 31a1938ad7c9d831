package dev.tailrace.service.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.microsoft.sqlserver.jdbc.SQLServerDriver;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JdbcUrlTest {
    @Test
    void readsTheUrlAsTheDriverDoes() {
        JdbcUrl url =
                new JdbcUrl("JDBC:SqlServer://db\\sales:1500; DATABASE={a;b}; userName=reader;", Endpoint.Tls.VERIFY);

        assertThat(url)
                .extracting(JdbcUrl::host, JdbcUrl::port, JdbcUrl::database, JdbcUrl::user)
                .containsExactly("db", 1500, "a;b", "reader");
    }

    @ParameterizedTest
    @CsvSource({
        "VERIFY, '', VERIFY",
        "TRUST, '', TRUST",
        "OFF, '', OFF",
        "VERIFY, encrypt=strict, VERIFY",
        "TRUST, encrypt=strict, VERIFY",
        "VERIFY, Encrypt=False, OFF",
        "VERIFY, trustServerCertificate=TRUE, TRUST",
        "OFF, encrypt=true, TRUST"
    })
    void encryptionFollowsTheSettingUnlessTheUrlSaysOtherwise(
            Endpoint.Tls setting, String option, Endpoint.Tls result) {
        assertThat(new JdbcUrl("jdbc:sqlserver://db;databaseName=shop;" + option, setting).tls())
                .isEqualTo(result);
    }

    @Test
    void theUrlsOptionsWinOverDefaults() throws SQLException {
        String whole = new JdbcUrl("jdbc:sqlserver://db;databaseName=shop;LOGINTIMEOUT=60", Endpoint.Tls.VERIFY)
                .withDefaults(Map.of("loginTimeout", 10, "socketTimeout", 30_000));

        assertThat(new SQLServerDriver().getPropertyInfo(whole, new Properties()))
                .extracting(each -> each.name + "=" + each.value)
                .contains("loginTimeout=60", "socketTimeout=30000");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:postgresql://db/shop?password=hunter2",
                "jdbc:sqlserver://sa:hunter2@db;databaseName=shop",
                "jdbc:sqlserver://db;password=hunter2",
                "jdbc:sqlserver://db/hunter2;databaseName=shop",
                "jdbc:sqlserver://db:99999;databaseName=shop;password=hunter2",
                "jdbc:sqlserver://db;databaseName=shop;password={hunter2"
            })
    void aMalformedUrlIsRefusedWithoutBeingRepeated(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new JdbcUrl(text, Endpoint.Tls.VERIFY))
                .withMessageStartingWith("url must be")
                .withMessageNotContaining("hunter2")
                .withNoCause();
    }
}
