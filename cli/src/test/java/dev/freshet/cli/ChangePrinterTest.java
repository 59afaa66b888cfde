package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.freshet.client.protocol.Location;
import dev.freshet.client.protocol.Message;
import dev.freshet.client.protocol.Message.DeltaCommit;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class ChangePrinterTest {
  private static final Instant NOON = Instant.parse("2026-03-01T12:00:00Z");
  private static final Location LAKE = new Location("acme", "lake", "");
  private static final Location SALES = LAKE.resolve("sales");
  private static final String AWKWARD = "名前💎\u001b[2J\n\u009b\u202evsc.exe";
  private static final DeltaCommit COMMIT =
      new DeltaCommit(
          "lake", NOON, NOON, SALES, 7, new DeltaCommit.Description("WRITE", true, 2, 1));

  private final StringWriter text = new StringWriter();
  private final PrintWriter out = new PrintWriter(text);

  @Test
  void showsWhatAffectsThePrefix() {
    ChangePrinter printer = printer(false);
    printer.onMessage(
        new Message.Paths(
            "lake", NOON, NOON, LAKE, List.of("sales/a", "sales_eu/b"), List.of("sales/a")),
        false);
    printer.onMessage(new Message.Tree("api", NOON, NOON, LAKE, List.of("", "orders")), false);
    printer.onMessage(COMMIT, false);
    assertThat(text.toString().lines())
        .containsExactly(
            "2026-03-01T12:00:00.000Z  file    lake  " + SALES + "/a  (open)",
            "2026-03-01T12:00:00.000Z  tree    api  " + LAKE,
            "2026-03-01T12:00:00.000Z  commit  lake  "
                + SALES
                + "  version 7: WRITE, +2 -1 files, schema changed");
  }

  @Test
  void awkwardName_staysOneLineOfText() {
    printer(false).onMessage(file(AWKWARD), false);
    assertThat(text.toString().lines())
        .singleElement()
        .asString()
        .endsWith("/sales/名前💎\\u001b[2J\\u000a\\u009b\\u202evsc.exe");
  }

  @Test
  void json_readsBackExactly() throws IOException {
    ChangePrinter printer = printer(true);
    printer.onMessage(file(AWKWARD), false);
    printer.onMessage(COMMIT, false);
    printer.onGap("lost");
    assertThat(text.toString()).doesNotContain("\u009b", "\u202e").hasLineCount(3);
    List<JsonNode> lines =
        new ObjectMapper()
            .readerFor(JsonNode.class)
            .<JsonNode>readValues(text.toString())
            .readAll();
    assertThat(lines.get(0).path("location").asText()).isEqualTo(SALES + "/" + AWKWARD);
    assertThat(lines.get(1).at("/description/filesAdded").asInt()).isEqualTo(2);
    assertThat(lines.get(2).path("kind").asText()).isEqualTo("gap");
  }

  @Test
  void closedPipe_endsIt() throws InterruptedException {
    ChangePrinter printer = printer(false);
    out.close();
    printer.onMessage(file("a"), false);
    assertThat(printer.awaitDone()).isTrue();
  }

  private ChangePrinter printer(boolean json) {
    return new ChangePrinter(new Output(out, out), json, List.of(SALES), Long.MAX_VALUE);
  }

  private static Message file(String name) {
    return new Message.Paths("lake", NOON, NOON, SALES, List.of(name), List.of());
  }
}
