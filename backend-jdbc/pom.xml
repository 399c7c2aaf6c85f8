<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.counters</groupId>
    <artifactId>counters-parent</artifactId>
    <version>1.0.0-SNAPSHOT</version>
  </parent>

  <artifactId>backend-jdbc</artifactId>
  <name>backend-jdbc</name>
  <description>What the SQLite and PostgreSQL backends of counters share. No API for others.</description>

  <properties>
    <unreleased>true</unreleased>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.counters</groupId>
      <artifactId>backend-support</artifactId>
    </dependency>
  </dependencies>
</project>
