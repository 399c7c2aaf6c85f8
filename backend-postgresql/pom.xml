<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.counters</groupId>
    <artifactId>counters-parent</artifactId>
    <version>1.0.0-SNAPSHOT</version>
  </parent>

  <artifactId>backend-postgresql</artifactId>
  <name>backend-postgresql</name>
  <description>Counters in PostgreSQL, also within the application's own transactions.</description>

  <properties>
    <unreleased>true</unreleased>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.counters</groupId>
      <artifactId>counters-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.counters</groupId>
      <artifactId>backend-jdbc</artifactId>
    </dependency>
    <dependency>
      <groupId>org.postgresql</groupId>
      <artifactId>postgresql</artifactId>
      <version>42.7.15</version>
    </dependency>
    <!-- The driver's annotations, without which the compiler warns. -->
    <dependency>
      <groupId>org.checkerframework</groupId>
      <artifactId>checker-qual</artifactId>
      <version>3.55.1</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>com.zaxxer</groupId>
      <artifactId>HikariCP</artifactId>
      <version>7.1.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.counters</groupId>
      <artifactId>counters-tck</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.counters</groupId>
      <artifactId>test-servers</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
