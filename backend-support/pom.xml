<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.counters</groupId>
    <artifactId>counters-parent</artifactId>
    <version>1.0.0-SNAPSHOT</version>
  </parent>

  <artifactId>backend-support</artifactId>
  <name>backend-support</name>
  <description>What the backends of counters share, for the authors of further ones.</description>

  <properties>
    <unreleased>true</unreleased>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.counters</groupId>
      <artifactId>counters-api</artifactId>
    </dependency>
    <dependency>
      <groupId>com.github.ben-manes.caffeine</groupId>
      <artifactId>caffeine</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
    <dependency>
      <groupId>io.counters</groupId>
      <artifactId>test-servers</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <!-- The jar has no module descriptor, so neither has its Javadoc. -->
        <plugin>
          <artifactId>maven-javadoc-plugin</artifactId>
          <configuration>
            <legacyMode>true</legacyMode>
            <sourceFileExcludes>
              <exclude>module-info.java</exclude>
            </sourceFileExcludes>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
    <plugins>
      <!--
        The jar is an automatic module, which Java resolves unasked. The backends that are automatic modules cannot
        require it, and would not find it on the module path. The descriptor serves builds that make no jar.
      -->
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <excludes>
            <exclude>module-info.class</exclude>
          </excludes>
          <archive>
            <manifestEntries>
              <Automatic-Module-Name>io.counters.support</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
