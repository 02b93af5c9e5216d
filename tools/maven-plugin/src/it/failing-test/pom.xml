<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.xop.it</groupId>
  <artifactId>failing-test</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <build>
    <plugins>
      <plugin>
        <groupId>dev.xop</groupId>
        <artifactId>xop-maven-plugin</artifactId>
        <version>@project.version@</version>
        <configuration>
          <defines>
            <STEP>2</STEP>
          </defines>
          <includeDirectories>
            <includeDirectory>library</includeDirectory>
          </includeDirectories>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>test</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
