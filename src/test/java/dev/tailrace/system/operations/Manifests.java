package dev.tailrace.system.operations;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.type.LogicalType;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.google.common.base.Suppliers;
import dev.tailrace.system.harness.Program;
import dev.tailrace.system.harness.Wait;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscaler;
import io.fabric8.kubernetes.api.model.networking.v1.Ingress;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.openshift.api.model.monitoring.v1.PrometheusRule;
import io.fabric8.openshift.api.model.monitoring.v1.ServiceMonitor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;

/**
 * Kubernetes objects, read into classes that are generated from the API's schemas. An unknown field or type
 * fails. Those classes know nothing of required fields and allowed values, so {@code k8s/validation} checks these.
 */
record Manifests(List<HasMetadata> objects) {
    private static final List<Class<? extends HasMetadata>> KINDS = List.of(
            ConfigMap.class,
            Deployment.class,
            HorizontalPodAutoscaler.class,
            Ingress.class,
            Namespace.class,
            NetworkPolicy.class,
            PodDisruptionBudget.class,
            PrometheusRule.class,
            Service.class,
            ServiceAccount.class,
            ServiceMonitor.class);

    private static final ObjectMapper STRICT = YAMLMapper.builder()
            .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
            .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
            .withCoercionConfig(
                    LogicalType.Textual,
                    text -> text.setCoercion(CoercionInputShape.Integer, CoercionAction.Fail)
                            .setCoercion(CoercionInputShape.Float, CoercionAction.Fail)
                            .setCoercion(CoercionInputShape.Boolean, CoercionAction.Fail))
            .annotationIntrospector(new NoRoomForUnknownFields())
            .build();

    private static final Supplier<Path> VALIDATOR = Suppliers.memoize(Manifests::installValidator);

    private static final class NoRoomForUnknownFields extends JacksonAnnotationIntrospector {
        private static final long serialVersionUID = 1L;

        @Override
        public Boolean hasAnySetter(Annotated member) {
            return false;
        }
    }

    static String render(String overlay) {
        String folder = Program.ROOT.resolve("k8s/overlays").resolve(overlay).toString();
        return new Program("kustomize", List.of("kustomize", "build", folder), Map.of()).result();
    }

    static Manifests parse(String yaml) throws IOException {
        List<HasMetadata> objects = new ArrayList<>();
        for (JsonNode object :
                STRICT.readerFor(JsonNode.class).<JsonNode>readValues(yaml).readAll()) {
            String named = object.path("apiVersion").asText() + " "
                    + object.path("kind").asText();
            Class<? extends HasMetadata> kind = KINDS.stream()
                    .filter(each -> named.equals(HasMetadata.getApiVersion(each) + " " + HasMetadata.getKind(each)))
                    .findFirst()
                    .orElseThrow(() -> new IOException("No schema for " + named));
            objects.add(STRICT.treeToValue(object, kind));
        }
        validate(yaml);
        return new Manifests(objects);
    }

    private static void validate(String yaml) throws IOException {
        Path file = Program.write("manifests-" + UUID.randomUUID() + ".yaml", yaml);
        Program node = new Program("node", List.of("node", VALIDATOR.get().toString(), file.toString()), Map.of());
        if (node.awaitExit() != 0) {
            throw new IOException(node.log());
        }
    }

    private static Path installValidator() {
        for (String name : List.of("package.json", "package-lock.json", "validate.js")) {
            try {
                Files.copy(
                        Program.ROOT.resolve("k8s/validation").resolve(name),
                        Program.file("validation", name),
                        StandardCopyOption.REPLACE_EXISTING);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        Path script = Program.file("validation", "validate.js");
        Program npm = new Program(
                "npm",
                List.of(
                        "npm",
                        "ci",
                        "--prefix",
                        script.getParent().toString(),
                        "--ignore-scripts",
                        "--no-audit",
                        "--prefer-offline"),
                Map.of());
        Wait.await("npm").atMost(Duration.ofMinutes(10)).until(() -> !npm.isAlive());
        npm.result();
        return script;
    }

    <T extends HasMetadata> T get(Class<T> kind, String name) {
        return objects.stream()
                .filter(each ->
                        kind.isInstance(each) && each.getMetadata().getName().equals(name))
                .map(kind::cast)
                .findFirst()
                .orElseThrow(() -> new AssertionError("No " + kind.getSimpleName() + " is named " + name));
    }
}
