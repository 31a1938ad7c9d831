package dev.tailrace.system.console;

import static dev.tailrace.system.harness.Database.literal;
import static dev.tailrace.system.harness.Database.numbers;
import static dev.tailrace.system.harness.Wait.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Empty;
import dev.tailrace.system.harness.ConsoleApi;
import dev.tailrace.system.harness.Database;
import dev.tailrace.system.harness.FaultyProxy;
import dev.tailrace.system.harness.Service;
import dev.tailrace.system.harness.ShowLogs;
import dev.tailrace.system.harness.Source;
import dev.tailrace.system.harness.SqlServer;
import dev.tailrace.v1.CreateSubscriptionRequest;
import dev.tailrace.v1.NamedSubscriptionServiceGrpc;
import dev.tailrace.v1.Start;
import dev.tailrace.v1.TableSelection;
import io.grpc.Metadata;
import io.grpc.stub.MetadataUtils;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.openqa.selenium.Keys;

/** Each view of the console in a browser. Source {@code odd} has the tables that are not for show. */
@Tag("external")
@ExtendWith(ShowLogs.class)
class BrowserTest {
    private static final String KEY = "key-of-the-harbour-office";
    private static final String MARKUP =
            "<img src=/injected onerror=\"document.title='injected'\"></dd><script>1</script>";
    private static Database marina;
    private static Database odd;
    private static Service service;
    private static FaultyProxy network;
    private static Browser browser;
    private static String origin;

    @BeforeAll
    static void start() {
        SqlServer server = SqlServer.shared();
        marina = server.newDatabase();
        marina.track(
                "Boat",
                "Id int PRIMARY KEY, Name nvarchar(50) NOT NULL, Berth varchar(8), Price money NOT NULL, Sold bit NOT NULL");
        marina.track("Sale", "Id int PRIMARY KEY, BoatId int NOT NULL, Amount decimal(12,2), SoldAt datetime2(0)");
        marina.capture(
                "INSERT INTO Boat VALUES (7, N'Petrel', 'C-02', 8400, 0)",
                "INSERT INTO Boat VALUES (8, N'Kingfisher', 'A-14', 12500, 0)",
                "UPDATE Boat SET Price = 11900.50 WHERE Id = 8",
                "INSERT INTO Boat VALUES (9, N'Sea Swallow', NULL, 21750, 0)",
                "DELETE FROM Boat WHERE Id = 7",
                "UPDATE Boat SET Berth = 'B-07', Price = 20990 WHERE Id = 9",
                "BEGIN TRANSACTION; INSERT INTO Sale VALUES (1, 8, 11900.50, SYSUTCDATETIME());"
                        + " UPDATE Boat SET Berth = NULL, Sold = 1 WHERE Id = 8; COMMIT");
        odd = server.newDatabase();
        odd.track("busy");
        odd.track("cut");
        odd.track("notes", "id bigint PRIMARY KEY, [<b>note] nvarchar(4000), amount decimal(38,2)");
        odd.capture();
        Database state = server.newDatabaseWithoutCdc();
        state.run("ALTER ROLE db_owner ADD MEMBER " + SqlServer.READER);
        service = Service.of(
                        new Source("marina", marina),
                        new Source("odd", odd),
                        new Source("wrong", odd).set("password", "wrong"))
                .set("tailrace.state.url", "sqlserver://%s:%d/%s".formatted(server.host(), server.port(), state.name()))
                .set("tailrace.state.username", SqlServer.READER)
                .set("tailrace.state.password", SqlServer.READER_PASSWORD)
                .set("tailrace.state.tls", "trust")
                .set("tailrace.access.callers.office.api-key", KEY)
                .set("tailrace.access.callers.office.admin", "*")
                .set("tailrace.access.callers.office.grants.all.source", "*")
                .set("tailrace.access.callers.office.grants.all.tables", "*")
                .start();
        network = new FaultyProxy(service);
        origin = "http://" + network.endpoint();
        browser = new Browser();
    }

    @AfterAll
    static void stop() {
        browser.close();
        network.close();
        service.close();
        marina.close();
        odd.close();
    }

    @AfterEach
    void nothingElseWasAskedForOrKept() {
        assertThat(browser.requests())
                .isNotEmpty()
                .allMatch(url -> url.startsWith(origin + "/console") && !url.contains(KEY));
        assertThat(browser.complaints()).isEmpty();
        assertThat(browser.driver.executeScript("return document.cookie + localStorage.length + sessionStorage.length"))
                .isEqualTo("00");
    }

    private static void load(String place) {
        browser.driver.get("about:blank");
        browser.driver.get(origin + "/console#" + place);
    }

    private static void open(String place) {
        load(place);
        browser.find("#token").sendKeys(KEY, Keys.ENTER);
    }

    private static void type(CharSequence... keys) {
        browser.driver.switchTo().activeElement().sendKeys(keys);
    }

    @Test
    void signsInAndOutByKeyboard() throws IOException {
        load("");
        browser.find("#token");
        type("wrong", Keys.ENTER);
        browser.awaitText("[role=alert]", "The API key is not known");
        assertThat(browser.screenshot("sign-in")).doesNotHaveDuplicates();

        type(" Bearer " + KEY + " ", Keys.ENTER);
        browser.awaitText("#sources", "marina");
        browser.find("nav a").sendKeys(Keys.TAB);
        type(Keys.ENTER);
        browser.awaitText("main", "Waiting for changes");
        browser.find("#session button").sendKeys(Keys.ENTER);

        browser.find("#token");
        assertThat(browser.texts("body").get(0)).doesNotContain("marina");
    }

    @Test
    void theOverviewShowsHealthAndPlots() throws IOException {
        open("overview?source=MARINA");
        browser.awaitText("#sources", marina.name(), marina.head().toString(), "unreadable");
        new ConsoleApi(service, KEY).lines("tail", "{'source':'marina','start':{'earliest':{}},'end':{'caughtUp':{}}}");

        // The path's y axis runs down from 0 to 1000, where nothing was sent.
        await("throughput above zero")
                .until(() -> browser.find(".first .line").getDomAttribute("d").matches(".*,\\d{1,3}\\b.*"));
        browser.screenshot("overview");
        browser.find(".plot").sendKeys(Keys.ARROW_LEFT);
        assertThat(browser.texts(".first .mark[d^=M]")).hasSize(1);
    }

    @Test
    void tablesShowTheirSchemasAndAnUnreadableSourceItsProblem() throws IOException {
        open("tables?source=marina");
        browser.awaitText("section", "dbo_Boat", "nvarchar(50)", "key");
        browser.screenshot("tables");

        browser.find("aside input").sendKeys("SALE", Keys.TAB);
        type(Keys.ENTER);
        browser.awaitText("section", "dbo.Sale", "decimal(12, 2)", "datetime2(0)");

        browser.find("#session select").sendKeys("wrong");
        browser.awaitText("[role=alert]", "SOURCE_LOGIN_FAILED");
        assertThat(browser.complaints()).allMatch(entry -> entry.contains("status of 503"));
    }

    @Test
    void theTailLeadsToARowsHistoryAndItsPast() throws IOException {
        open("tail?source=marina");
        browser.find("#from").sendKeys("E");
        browser.awaitText(".status", "8 changes", "live");
        assertThat(browser.texts("del")).containsExactly("A-14", "false", "NULL", "21750.0000", "12500.0000");
        assertThat(browser.texts("ins")).containsExactly("NULL", "true", "B-07", "20990.0000", "11900.5000");
        browser.screenshot("tail");

        browser.find(".changes button").click();
        browser.awaitText("#coverage", "Change tables");
        assertThat(browser.texts(".changes .badge")).containsExactly("update", "update", "insert");
        // Only the capture job can show that nothing else committed at the time of the newest change.
        marina.startCapture();
        browser.find(".changes button").click();
        browser.awaitText("#then", "Kingfisher", "11900.5000", "true");
        marina.stopCapture();
        browser.screenshot("history");

        askAsOf("2001-1-2 3:04", "Unknown");
        askAsOf("2027-02-30", "is not a time");
        browser.find("input.key").sendKeys("x", Keys.ENTER);
        browser.awaitText("[role=alert]", "is not a valid int");
    }

    private static void askAsOf(String time, String answer) {
        browser.find("#as-of").clear();
        browser.find("#as-of").sendKeys(time, Keys.ENTER);
        browser.awaitText("#then", answer);
    }

    @Test
    void valuesAndNamesStayExactText() throws IOException {
        open("tail?source=odd&table=dbo.notes");
        browser.awaitText("#state", "live");
        String amount = "123456789012345678901234567890123456.78";

        odd.capture(
                "INSERT INTO notes VALUES (9007199254740993, " + literal(MARKUP) + ", " + amount + ")",
                "UPDATE notes SET [<b>note] = N''",
                "UPDATE notes SET [<b>note] = REPLICATE(N'long ', 800)");

        browser.awaitText(".status", "3 changes");
        assertThat(browser.texts("li.insert dd")).containsExactly("9007199254740993", MARKUP, amount);
        assertThat(browser.texts("li.insert dt")).containsExactly("id", "<b>note", "amount");
        browser.awaitText("ins", "4,000 characters");
        assertThat(browser.texts("main img, main script, main b")).isEmpty();
        browser.screenshot("odd-values");

        browser.find(".changes button").click();
        browser.awaitText("#coverage", "<b>note");
        assertThat(browser.texts("del")).containsExactly("empty", MARKUP);
        assertThat(browser.texts("main img, main script, main b")).isEmpty();
        assertThat(browser.driver.getCurrentUrl()).doesNotContain("9007199254740993");
    }

    @Test
    void aKeyThatAFieldWouldAlterLeadsToNoOtherRowsHistory() {
        odd.track("lines", "id nvarchar(9) PRIMARY KEY");
        odd.capture("INSERT INTO lines VALUES (N'ab')", "INSERT INTO lines VALUES (N'a' + NCHAR(10) + N'b')");
        await("the table")
                .until(() -> new ConsoleApi(service, KEY)
                        .answer("tables", "{'source':'odd'}")
                        .toString()
                        .contains("dbo.lines"));
        open("tail?source=odd&table=dbo.lines");
        browser.find("#from").sendKeys("E");

        browser.awaitText(".status", "2 changes");
        assertThat(browser.texts(".changes li:has(button) dd")).containsExactly("ab");
    }

    @Test
    void aTailRidesOutAProxyThatHasNoReplica() {
        open("tail?source=marina");
        browser.awaitText("#state", "live");
        browser.driver.executeScript("""
                const real = fetch;
                window.fetch = async () => { window.fetch = real; return new Response('Bad Gateway', { status: 502 }); }""");

        browser.find("#from").sendKeys("E");

        browser.awaitText(".status", "8 changes", "live");
    }

    @Test
    void historyStatesTheLimitOfAValueThatItLeavesOut() {
        odd.allowLargeValues();
        odd.track("scans", "id int PRIMARY KEY, page varchar(max)");
        odd.capture("INSERT INTO scans VALUES (1, REPLICATE(CAST('x' AS varchar(max)), 600000))");
        await("the table")
                .until(() -> new ConsoleApi(service, KEY)
                        .answer("tables", "{'source':'odd'}")
                        .toString()
                        .contains("dbo.scans"));
        open("history?source=odd&table=dbo.scans");

        browser.find("input.key").sendKeys("1", Keys.ENTER);

        browser.awaitText("#coverage", "Values past 1,048,576 bytes");
    }

    @Test
    void aPausedTailMissesNothingAndKeepsOnlyTheNewestRows() {
        open("tail?source=odd&table=dbo.busy");
        browser.awaitText("#state", "live");
        browser.find("#pause").click();

        odd.capture("INSERT INTO busy SELECT n, 0 " + numbers(500), "INSERT INTO busy VALUES (501, 1)");
        ConsoleApi api = new ConsoleApi(service, KEY);
        await("the changes to be sent")
                .until(() -> api.answer("subscribers", "{'source':'odd'}")
                        .findValuesAsText("sent")
                        .contains("501"));
        assertThat(browser.texts(".changes li")).isEmpty();
        browser.find("#pause").click();

        browser.awaitText(".status", "501 changes, newest 200 shown");
        assertThat(browser.texts(".changes li")).hasSize(200);
        assertThat(browser.texts(".changes li:first-child dd")).isEqualTo(List.of("501", "1"));

        browser.find("#predicate").sendKeys("nonesuch > 1", Keys.ENTER);
        browser.awaitText("main", "nonesuch", "stopped");
    }

    @Test
    void aTailResumesWhereItsConnectionWasLost() {
        open("tail?source=odd&table=dbo.cut");
        browser.awaitText("#state", "live");
        odd.capture("INSERT INTO cut VALUES (1, 0)");
        browser.awaitText(".status", "1 change");

        network.refuse();
        browser.awaitText("main", "reconnecting", "The service does not answer");
        odd.capture("INSERT INTO cut VALUES (2, 0)");
        network.heal();

        browser.awaitText(".status", "2 changes", "live");
        assertThat(browser.texts(".key + dd")).containsExactly("2", "1");
        assertThat(browser.texts("[role=alert]")).isEmpty();
        assertThat(browser.complaints()).allMatch(entry -> entry.contains("net::ERR_"));
    }

    @Test
    void subscribersShowTheirHeadroom() throws IOException {
        open("subscribers?source=marina");
        browser.awaitText("main", "Nobody is subscribed", "No named subscriptions");
        Metadata headers = new Metadata();
        headers.put(Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER), "Bearer " + KEY);

        NamedSubscriptionServiceGrpc.newBlockingStub(service.stub().getChannel())
                .withInterceptors(MetadataUtils.newAttachHeadersInterceptor(headers))
                .createSubscription(CreateSubscriptionRequest.newBuilder()
                        .setName("invoices")
                        .setSource("marina")
                        .addTables(TableSelection.newBuilder().setTable("Sale"))
                        .setStart(Start.newBuilder().setNow(Empty.getDefaultInstance()))
                        .setPartitions(2)
                        .build());
        try (var tail = new ConsoleApi(service, KEY).tail("{'source':'marina','start':{'now':{}}}")) {
            assertThat(tail.findFirst()).isPresent();
            browser.awaitText("td", "office", "invoices", "all granted");
            assertThat(browser.texts(".headroom")).containsExactly("3 d", "3 d", "3 d");
            browser.screenshot("subscribers");
        }
    }
}
