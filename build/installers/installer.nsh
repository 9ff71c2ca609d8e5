# What Lifeboat adds to electron-builder's NSIS installer: the machine's PATH, and the policy's folder.
!include LogicLib.nsh
!include WinMessages.nsh
!include WordFunc.nsh

!define MACHINE_ENVIRONMENT "SYSTEM\CurrentControlSet\Control\Session Manager\Environment"

# SIGN is + to add the folder unless it is there, or - to remove it.
!macro changePath SIGN
  Push $0
  Push $1
  ReadRegStr $0 HKLM "${MACHINE_ENVIRONMENT}" "Path"
  StrLen $1 "$0;$INSTDIR\resources\bin;;"
  # A PATH too long for NSIS reads as empty or is cut short, and writing that back would destroy it.
  ${If} $0 != ""
  ${AndIf} $1 < ${NSIS_MAX_STRLEN}
    ${WordAdd} "$0" ";" "${SIGN}$INSTDIR\resources\bin" $1
    WriteRegExpandStr HKLM "${MACHINE_ENVIRONMENT}" "Path" "$1"
    SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=5000
  ${EndIf}
  Pop $1
  Pop $0
!macroend

# Any user may make a folder in ProgramData, and could then write the machine's policy.
!macro protectPolicyFolder
  Push $0
  Push $1
  ReadEnvStr $0 ProgramData
  CreateDirectory "$0\Lifeboat"
  nsExec::Exec '"$SYSDIR\icacls.exe" "$0\Lifeboat" /setowner *S-1-5-32-544'
  Pop $1
  nsExec::Exec '"$SYSDIR\icacls.exe" "$0\Lifeboat" /inheritance:r /grant:r *S-1-5-18:(OI)(CI)F *S-1-5-32-544:(OI)(CI)F *S-1-5-32-545:(OI)(CI)RX'
  Pop $1
  Pop $1
  Pop $0
!macroend

!macro customInstall
  !insertmacro changePath "+"
  !insertmacro protectPolicyFolder
!macroend

!macro customUnInstall
  !insertmacro changePath "-"
!macroend
