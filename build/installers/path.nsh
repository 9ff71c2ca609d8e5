# Puts the command line on the machine's PATH, and takes it off again.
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

!macro customInstall
  !insertmacro changePath "+"
!macroend

!macro customUnInstall
  !insertmacro changePath "-"
!macroend
