"""Builds a folder of C# files against the packages that `scripts/package csharp` has made."""

import json
import os
import shutil
import subprocess

from python_sample import REPOSITORY

CSHARP = REPOSITORY / "client-sample" / "csharp"
PACKAGES = REPOSITORY / "build" / "csharp" / "packages"
VERSION = json.loads((CSHARP / "unity" / "package" / "package.json").read_text())["version"]

PROJECT_FILE = """\
<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>Exe</OutputType>
    <LangVersion>9.0</LangVersion>
    <TreatWarningsAsErrors>true</TreatWarningsAsErrors>
    {properties}
  </PropertyGroup>
  <ItemGroup>
    {items}
  </ItemGroup>
</Project>
"""


class Project:
    """Each way of building returns the path of the program."""

    def __init__(self, folder, nuget_cache):
        self.folder = folder
        self._nuget_cache = nuget_cache

    def build_from_nuget(self, properties=""):
        self._publish(
            "<TargetFramework>net10.0</TargetFramework>"
            f"<RestoreAdditionalProjectSources>{PACKAGES}</RestoreAdditionalProjectSources>"
            + properties,
            f'<PackageReference Include="Baize.Client" Version="{VERSION}" />')
        return self.folder / "out" / "Game.dll"

    def build_ahead_of_time(self):
        """Native AOT trims unused code, and has no JIT. Any warning of its fails the build."""
        self.build_from_nuget("<PublishAot>true</PublishAot>"
                              "<TrimmerSingleWarn>false</TrimmerSingleWarn>")
        return self.folder / "out" / "Game"

    def build_from_unity_package(self, package):
        """As in Unity, there is only .NET Standard 2.1 and the package's own assemblies."""
        self._publish("<TargetFramework>netstandard2.1</TargetFramework>",
                      f'<Reference Include="{package}/Runtime/*.dll" />')
        # Unity has these two facades of .NET Standard, which only forward types. Mono lacks them.
        for name in "System.Buffers", "System.Memory":
            shutil.copy(CSHARP / "mono" / name / f"bin/Release/netstandard2.1/{name}.dll",
                        self.folder / "out")
        return self.folder / "out" / "Game.dll"

    def _publish(self, properties, items):
        (self.folder / "Game.csproj").write_text(
            PROJECT_FILE.format(properties=properties, items=items))
        result = subprocess.run(
            ["dotnet", "publish", "--disable-build-servers", "--output", "out"], cwd=self.folder,
            env=os.environ | {"NUGET_PACKAGES": str(self._nuget_cache)},
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        assert result.returncode == 0 and "warning" not in result.stdout, result.stdout
