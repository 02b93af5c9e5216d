<?xml version="1.0" encoding="UTF-8"?>
<!-- Lets the test projects copy what the main build has already downloaded. -->
<settings>
  <profiles>
    <profile>
      <id>main-build</id>
      <activation>
        <activeByDefault>true</activeByDefault>
      </activation>
      <pluginRepositories>
        <pluginRepository>
          <id>main-build</id>
          <url>@localRepositoryUrl@</url>
          <releases>
            <checksumPolicy>ignore</checksumPolicy>
          </releases>
        </pluginRepository>
      </pluginRepositories>
    </profile>
  </profiles>
</settings>
