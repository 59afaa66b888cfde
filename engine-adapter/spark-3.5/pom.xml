<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.freshet</groupId>
    <artifactId>spark-line</artifactId>
    <version>0.1.0</version>
    <relativePath>../spark-line/pom.xml</relativePath>
  </parent>

  <artifactId>freshet-spark-3.5</artifactId>

  <properties>
    <spark.version>3.5.10</spark.version>
    <scala.line>2.12</scala.line>
    <shim.session>spark-3</shim.session>
    <shim.parameters>until-4.0</shim.parameters>
    <shim.options>until-4.2</shim.options>
    <adapter.tests>core</adapter.tests>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.delta</groupId>
      <artifactId>delta-spark_2.12</artifactId>
      <version>3.3.2</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
