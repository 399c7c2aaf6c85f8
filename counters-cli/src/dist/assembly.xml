<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>bin</id>
  <formats>
    <!-- Jars are compressed already. -->
    <format>tar</format>
  </formats>
  <baseDirectory>counters-${project.version}</baseDirectory>
  <files>
    <file>
      <source>src/dist/bin/counters</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>../LICENSE</source>
    </file>
    <file>
      <source>../docs/cli.md</source>
      <destName>README.md</destName>
    </file>
  </files>
  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <outputFileNameMapping>${artifact.groupId}.${artifact.artifactId}-${artifact.version}${dashClassifier?}.${artifact.extension}</outputFileNameMapping>
    </dependencySet>
  </dependencySets>
</assembly>
