<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.freshet</groupId>
    <artifactId>freshet</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>image</artifactId>
  <name>Freshet image</name>
  <description>Pushes the packaged watcher as an image for amd64 and arm64, without a Docker engine.</description>

  <properties>
    <!-- No valid name, so that nothing is pushed until it is set, and the error says what to do. -->
    <image.registry>SET -Dimage.registry</image.registry>
    <image.base>eclipse-temurin:17-jre</image.base>
    <watcher.app>${project.basedir}/../watcher-service/target/quarkus-app</watcher.app>
  </properties>

  <dependencies>
    <!-- Inherited, and Jib would otherwise add it to the image. -->
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <!-- mvn -Pimage -pl watcher-service,image -am -DskipTests package -Dimage.registry=... -->
      <id>image</id>
      <build>
        <plugins>
          <plugin>
            <groupId>com.google.cloud.tools</groupId>
            <artifactId>jib-maven-plugin</artifactId>
            <version>3.5.2</version>
            <configuration>
              <from>
                <image>${image.base}</image>
                <platforms>
                  <platform>
                    <os>linux</os>
                    <architecture>amd64</architecture>
                  </platform>
                  <platform>
                    <os>linux</os>
                    <architecture>arm64</architecture>
                  </platform>
                </platforms>
              </from>
              <to>
                <image>${image.registry}/freshet-watcher:${project.version}</image>
              </to>
              <!-- Libraries in a layer of their own, which most upgrades need not pull again. -->
              <extraDirectories>
                <paths>
                  <path>
                    <from>${watcher.app}/lib</from>
                    <into>/app/lib</into>
                  </path>
                  <path>
                    <from>${watcher.app}</from>
                    <into>/app</into>
                    <excludes>lib,lib/**</excludes>
                  </path>
                </paths>
              </extraDirectories>
              <container>
                <entrypoint>
                  <argument>java</argument>
                  <argument>@resources/jvm.options</argument>
                  <argument>-jar</argument>
                  <argument>quarkus-run.jar</argument>
                </entrypoint>
                <workingDirectory>/app</workingDirectory>
                <user>10001:10001</user>
                <ports>
                  <port>8080</port>
                </ports>
                <labels>
                  <org.opencontainers.image.title>Freshet watcher</org.opencontainers.image.title>
                  <org.opencontainers.image.version>${project.version}</org.opencontainers.image.version>
                </labels>
              </container>
            </configuration>
            <executions>
              <execution>
                <phase>package</phase>
                <goals>
                  <goal>build</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
