<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.counters</groupId>
    <artifactId>counters-parent</artifactId>
    <version>1.0.0-SNAPSHOT</version>
  </parent>

  <artifactId>backend-redis</artifactId>
  <name>backend-redis</name>
  <description>Keeps counters and latches in Redis or Valkey.</description>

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
      <artifactId>backend-support</artifactId>
    </dependency>
    <dependency>
      <groupId>redis.clients</groupId>
      <artifactId>jedis</artifactId>
      <version>8.0.2</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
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

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- The four runs of the conformance suite mostly wait, each on its own servers. -->
          <forkCount>2</forkCount>
          <systemPropertyVariables>
            <org.slf4j.simpleLogger.log.io.counters.redis>warn</org.slf4j.simpleLogger.log.io.counters.redis>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
