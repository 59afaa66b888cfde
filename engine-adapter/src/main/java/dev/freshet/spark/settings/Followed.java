package dev.freshet.spark.settings;

import org.apache.spark.sql.SparkSession;

/** The readers that keep their files unless {@code spark.freshet.follow} lists them. */
public enum Followed {
  TEMP_VIEWS("tempViews"),
  STREAMS("streams");

  private final String spelling;

  Followed(String spelling) {
    this.spelling = spelling;
  }

  public boolean in(SparkSession session) {
    return Setting.FOLLOW.in(session).contains(this);
  }

  @Override
  public String toString() {
    return spelling;
  }
}
