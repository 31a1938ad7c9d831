package dev.tailrace.examples.cache;

import dev.tailrace.client.TailraceClient;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/** Serves boats over HTTP from memory, which follows SQL Server. */
@SpringBootApplication
public class CacheApplication {
    public static void main(String[] args) {
        SpringApplication.run(CacheApplication.class, args);
    }

    @Bean
    TailraceClient tailrace(@Value("${tailrace.endpoints}") String[] endpoints) {
        return TailraceClient.create(endpoints);
    }
}
