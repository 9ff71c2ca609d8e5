name: Packages

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: packages-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  packages:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      LIFEBOAT_PUBLISHER: ${{ vars.LIFEBOAT_PUBLISHER || github.repository_owner }}
      LIFEBOAT_HOMEPAGE: ${{ vars.LIFEBOAT_HOMEPAGE || format('{0}/{1}', github.server_url, github.repository) }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - run: npm ci

      - name: Build the installers, unsigned and with no update feed
        if: github.ref_type != 'tag'
        run: npm run package
      - name: Build the installers for a release
        if: github.ref_type == 'tag'
        run: npm run package
        env:
          LIFEBOAT_UPDATE_URL: ${{ vars.LIFEBOAT_UPDATE_URL }}
          WIN_CSC_LINK: ${{ runner.os == 'Windows' && secrets.WIN_CSC_LINK || '' }}
          WIN_CSC_KEY_PASSWORD: ${{ runner.os == 'Windows' && secrets.WIN_CSC_KEY_PASSWORD || '' }}
          CSC_LINK: ${{ runner.os == 'macOS' && secrets.CSC_LINK || '' }}
          CSC_KEY_PASSWORD: ${{ runner.os == 'macOS' && secrets.CSC_KEY_PASSWORD || '' }}
          CSC_INSTALLER_LINK: ${{ runner.os == 'macOS' && secrets.CSC_INSTALLER_LINK || '' }}
          CSC_INSTALLER_KEY_PASSWORD: ${{ runner.os == 'macOS' && secrets.CSC_INSTALLER_KEY_PASSWORD || '' }}
          APPLE_ID: ${{ runner.os == 'macOS' && secrets.APPLE_ID || '' }}
          APPLE_APP_SPECIFIC_PASSWORD: ${{ runner.os == 'macOS' && secrets.APPLE_APP_SPECIFIC_PASSWORD || '' }}
          APPLE_TEAM_ID: ${{ runner.os == 'macOS' && secrets.APPLE_TEAM_ID || '' }}

      - name: Rehearse with the AppImage, install the deb, and make the tarball
        if: runner.os == 'Linux'
        run: |
          release/Lifeboat-x86_64.AppImage --appimage-extract > /dev/null
          npm run test:installed -- "$PWD/squashfs-root/resources/bin/lifeboat"
          sudo apt-get update
          sudo apt-get install --yes ./release/*.deb xvfb
          echo 'LIFEBOAT_INSTALLED_APP=/opt/Lifeboat/lifeboat-desktop' >> "$GITHUB_ENV"
          npm pack --pack-destination release
          tar --list --file release/lifeboat-*.tgz package/dist/node/cli.js

      - name: Install the pkg
        if: runner.os == 'macOS'
        run: |
          sudo installer -pkg release/Lifeboat-*.pkg -target /
          echo 'LIFEBOAT_INSTALLED_APP=/Applications/Lifeboat.app/Contents/MacOS/Lifeboat' >> "$GITHUB_ENV"

      - name: Install and remove the NSIS package, then install the MSI
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          $app = "$env:ProgramFiles\Lifeboat"
          $bin = "$app\resources\bin"
          function Invoke-Silently($program, $arguments) {
            $code = (Start-Process $program $arguments -Wait -PassThru).ExitCode
            if ($code -ne 0) { throw "$program exited $code" }
          }
          function Get-MachinePath { [Environment]::GetEnvironmentVariable('Path', 'Machine').TrimEnd(';') }
          function Assert-Installed {
            if ((Get-MachinePath).Split(';') -notcontains $bin) { throw 'The command line is not on the PATH' }
            if (-not (Get-Acl "$env:ProgramData\Lifeboat").AreAccessRulesProtected) { throw 'Anyone may write the policy' }
          }
          $before = Get-MachinePath
          Invoke-Silently (Get-Item release\*.exe).FullName '/S'
          Assert-Installed
          Invoke-Silently "$app\Uninstall Lifeboat.exe" '/S'
          if ((Get-MachinePath) -ne $before) { throw 'The PATH was not put back' }
          Remove-Item "$env:ProgramData\Lifeboat"
          Invoke-Silently msiexec "/i `"$((Get-Item release\*.msi).FullName)`" /qn"
          Assert-Installed
          Add-Content $env:GITHUB_PATH $bin
          Add-Content $env:GITHUB_ENV "LIFEBOAT_INSTALLED_APP=$app\Lifeboat.exe"

      - name: Sync, verify and restore with the installed command line
        run: npm run test:installed

      - name: Run the Electron smoke test, on the checkout and on the installed app
        run: |
          npx install-electron
          if [ "$RUNNER_OS" = Linux ]; then
            # Ubuntu denies Chromium's sandbox to a binary that has no AppArmor profile, as the checkout's has not.
            sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
            xvfb-run --auto-servernum npm run test:electron
          else
            npm run test:electron
          fi

      - uses: actions/upload-artifact@v4
        with:
          name: lifeboat-${{ matrix.os }}
          if-no-files-found: error
          path: |
            release/Lifeboat-*
            release/lifeboat-*.tgz
            release/latest*.yml
