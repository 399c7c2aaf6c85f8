<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.counters</groupId>
    <artifactId>counters-parent</artifactId>
    <version>1.0.0-SNAPSHOT</version>
  </parent>

  <artifactId>test-servers</artifactId>
  <description>Real servers and a faulty proxy on loopback, for tests and benchmarks.</description>

  <properties>
    <unpublished>true</unpublished>
    <!-- Every address here is a loopback literal, never a name. -->
    <errorprone.options>-Xep:AddressSelection:OFF</errorprone.options>
    <hbase-server.version>2.6.4-hadoop3</hbase-server.version>
    <!-- The first Hadoop that runs on Java 25. -->
    <hbase-server.hadoop.version>3.4.3</hbase-server.hadoop.version>
    <hbase-server.phase>generate-resources</hbase-server.phase>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.counters</groupId>
      <artifactId>counters-api</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.opentest4j</groupId>
      <artifactId>opentest4j</artifactId>
      <version>1.3.0</version>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>compile</scope>
    </dependency>
    <dependency>
      <groupId>org.testcontainers</groupId>
      <artifactId>testcontainers</artifactId>
      <scope>compile</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- HBase is a dependency of this plugin, so that it reaches no module's classpath and the
           versions that the parent manages do not reach it. -->
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.1.0</version>
        <dependencies>
          <dependency>
            <groupId>org.apache.hbase</groupId>
            <artifactId>hbase-server</artifactId>
            <version>${hbase-server.version}</version>
          </dependency>
          <dependency>
            <groupId>org.apache.hadoop</groupId>
            <artifactId>hadoop-common</artifactId>
            <version>${hbase-server.hadoop.version}</version>
          </dependency>
          <dependency>
            <groupId>org.apache.hadoop</groupId>
            <artifactId>hadoop-auth</artifactId>
            <version>${hbase-server.hadoop.version}</version>
          </dependency>
        </dependencies>
        <executions>
          <execution>
            <id>hbase-classpath</id>
            <phase>${hbase-server.phase}</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <echo file="${project.build.outputDirectory}/io/counters/servers/hbase.classpath" encoding="UTF-8" message="${toString:maven.plugin.classpath}"/>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>keep-hbase-classpath</id>
      <activation>
        <property>
          <name>quick</name>
        </property>
        <file>
          <exists>${basedir}/target/classes/io/counters/servers/hbase.classpath</exists>
        </file>
      </activation>
      <properties>
        <hbase-server.phase>none</hbase-server.phase>
      </properties>
    </profile>
  </profiles>
</project>
