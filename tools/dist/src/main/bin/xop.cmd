@echo off
rem Runs xop from an unpacked release.
setlocal
set "XOP_JAVA=java"
if defined JAVA_HOME set "XOP_JAVA=%JAVA_HOME%\bin\java"
set "XOP_FLAGS=-XX:TieredStopAtLevel=1"
if "%~1"=="run" set "XOP_FLAGS=-XX:MaxRAMPercentage=75"
if "%~1"=="test" set "XOP_FLAGS=-XX:MaxRAMPercentage=75"
if "%~1"=="lsp" set "XOP_FLAGS="
"%XOP_JAVA%" -XX:+UseSerialGC %XOP_FLAGS% %XOP_JAVA_OPTS% -jar "%~dp0..\lib\xop.jar" %*
exit /b %ERRORLEVEL%
