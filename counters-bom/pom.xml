<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.counters</groupId>
    <artifactId>counters-parent</artifactId>
    <version>1.0.0-SNAPSHOT</version>
  </parent>

  <artifactId>counters-bom</artifactId>
  <name>counters-bom</name>
  <description>The versions of the published modules of counters.</description>
  <packaging>pom</packaging>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.counters</groupId>
        <artifactId>counters-api</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.counters</groupId>
        <artifactId>counters-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.counters</groupId>
        <artifactId>counters-tck</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.counters</groupId>
        <artifactId>backend-sqlite</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.counters</groupId>
        <artifactId>backend-etcd</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.counters</groupId>
        <artifactId>backend-aerospike</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.counters</groupId>
        <artifactId>backend-hbase</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.counters</groupId>
        <artifactId>backend-datastore</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.counters</groupId>
        <artifactId>cache-memcached</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.counters</groupId>
        <artifactId>counters-cli</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.counters</groupId>
        <artifactId>counters-spring-boot-starter</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>flatten-maven-plugin</artifactId>
        <configuration>
          <!-- Without the parent, whose versions of other libraries are not ours to impose. -->
          <updatePomFile>true</updatePomFile>
          <pomElements>
            <dependencies>remove</dependencies>
            <dependencyManagement>interpolate</dependencyManagement>
          </pomElements>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
