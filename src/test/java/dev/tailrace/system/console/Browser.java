package dev.tailrace.system.console;

import static dev.tailrace.system.harness.Wait.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.system.harness.Json;
import dev.tailrace.system.harness.Program;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;

/** Headless Chromium, which can resolve no name. Its screenshots go to {@code target/screenshots}. */
final class Browser implements AutoCloseable {
    final ChromeDriver driver;

    Browser() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(onPath("chromium"))
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--hide-scrollbars",
                        "--disable-quic",
                        "--disable-dev-shm-usage",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--no-proxy-server",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        options.setCapability("goog:loggingPrefs", Map.of("browser", "ALL", "performance", "ALL"));
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(onPath("chromedriver"))
                        .build(),
                options);
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", 1200, "height", 680, "deviceScaleFactor", 1, "mobile", false));
    }

    private static File onPath(String program) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> Path.of(folder, program))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> new AssertionError(program + " is not on the PATH"))
                .toFile();
    }

    /** The first match, once there is one. */
    WebElement find(String selector) {
        return await(selector)
                .ignoreExceptionsInstanceOf(WebDriverException.class)
                .until(() -> driver.findElement(By.cssSelector(selector)), WebElement::isDisplayed);
    }

    /** The text of each match, all at one moment. */
    List<String> texts(String selector) {
        Object texts = driver.executeScript(
                "return [...document.querySelectorAll(arguments[0])].map(each => each.textContent)", selector);
        return ((List<?>) texts).stream().map(String::valueOf).toList();
    }

    void awaitText(String selector, String... parts) {
        await(selector)
                .untilAsserted(
                        () -> assertThat(String.join("\n", texts(selector))).contains(parts));
    }

    /** Takes one in each colour scheme, and returns the page's background in each. */
    List<String> screenshot(String name) throws IOException {
        return List.of(screenshot(name, "dark"), screenshot(name, "light"));
    }

    private String screenshot(String name, String scheme) throws IOException {
        driver.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
        Files.write(
                Program.file("screenshots", name + "-" + scheme + ".png"), driver.getScreenshotAs(OutputType.BYTES));
        return find("body").getCssValue("background-color");
    }

    /** The addresses that pages have asked for since the last call. */
    List<String> requests() {
        return log("performance").stream()
                .map(entry -> Json.lines(entry).get(0).get("message"))
                .filter(event -> event.get("method").asText().equals("Network.requestWillBeSent"))
                .map(event -> event.at("/params/request/url").asText())
                .filter(url -> !url.matches("(chrome|data|about):.*"))
                .toList();
    }

    /** Script errors and breaches of the content security policy since the last call. */
    List<String> complaints() {
        return log("browser").stream()
                .filter(entry -> !entry.contains("the server responded with a status of 4"))
                .toList();
    }

    private List<String> log(String kind) {
        return driver.manage().logs().get(kind).getAll().stream()
                .map(LogEntry::getMessage)
                .toList();
    }

    @Override
    public void close() {
        driver.quit();
    }
}
