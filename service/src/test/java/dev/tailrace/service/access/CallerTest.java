package dev.tailrace.service.access;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class CallerTest {
    private static Caller matching(String... names) {
        return Caller.of(
                Arrays.stream(names)
                        .map(name -> new Caller(name, name, List.of(), List.of(), false, Optional.empty()))
                        .toList(),
                "subject",
                Optional.empty());
    }

    @Test
    void aNarrowerTokenDoesNotPassForAWiderOne() {
        String wide = matching("billing", "payroll").name();

        assertThat(matching("billing").includes(wide)).isFalse();
        assertThat(matching("audit", "billing", "payroll").includes(wide)).isTrue();
    }
}
