package dev.tailrace.service.sql.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import com.azure.core.http.HttpClient;
import com.azure.identity.WorkloadIdentityCredentialBuilder;
import org.junit.jupiter.api.Test;

/** Only builds what an Entra ID login needs. Nothing here asks for a token. */
class EntraLibraryTest {
    @Test
    void linksWithoutItsOwnNetty() {
        assertThat(HttpClient.createDefault().getClass().getName()).contains("JdkHttpClient");
        assertThat(new WorkloadIdentityCredentialBuilder()
                        .tenantId("tenant")
                        .clientId("client")
                        .tokenFilePath("token")
                        .build())
                .isNotNull();
    }
}
