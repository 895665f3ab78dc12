; A per-user installer: it needs no administrator. Run with /S for a silent install, and /D=folder to choose where.
Unicode true ; the installer itself is 32-bit, which is all that NSIS's official builds make
!include MUI2.nsh
!include WinVer.nsh
!include x64.nsh

!define NAME "ROC Viewer"
!define PROGRAM "$INSTDIR\${NAME}.exe"
!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\ROCViewer"
!define PROJECT_TYPE "ROCViewer.Project"

Name "${NAME}"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\${NAME}"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" "InstallLocation"
RequestExecutionLevel user
ManifestDPIAware true
ManifestSupportedOS Win10 ; or Windows would report an older version than it is
SetCompressor /SOLID lzma
BrandingText "${NAME} ${VERSION}"
VIProductVersion "${VERSION}.0"
VIAddVersionKey "ProductName" "${NAME}"
VIAddVersionKey "FileDescription" "${NAME} installer"
VIAddVersionKey "FileVersion" "${VERSION}"
VIAddVersionKey "LegalCopyright" ""

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

Function .onInit
  ${IfNot} ${RunningX64}
    MessageBox MB_ICONSTOP "${NAME} needs 64-bit Windows." /SD IDOK
    Abort
  ${EndIf}
  ${IfNot} ${AtLeastBuild} 17763 ; the oldest that Qt runs on
    MessageBox MB_ICONSTOP "${NAME} needs Windows 10 version 1809 or later." /SD IDOK
    Abort
  ${EndIf}
FunctionEnd

; A running program cannot be deleted, and going on would leave half of it behind.
!macro RemovePrograms
  retry:
  ClearErrors
  Delete "${PROGRAM}"
  Delete "$INSTDIR\rocviewer.exe"
  IfErrors 0 removed
  MessageBox MB_RETRYCANCEL "Close ${NAME}, then try again." /SD IDCANCEL IDRETRY retry
  Abort
  removed:
!macroend

Section
  !insertmacro RemovePrograms
  IfFileExists "$INSTDIR\_internal\rocviewer\*" 0 +2
    RMDir /r "$INSTDIR\_internal" ; an older version's libraries
  SetOutPath "$INSTDIR"
  File /r "${FOLDER}\*"
  WriteUninstaller "$INSTDIR\Uninstall.exe"
  CreateShortcut "$SMPROGRAMS\${NAME}.lnk" "${PROGRAM}"

  WriteRegStr HKCU "Software\Classes\.rocv" "" "${PROJECT_TYPE}"
  WriteRegStr HKCU "Software\Classes\${PROJECT_TYPE}" "" "${NAME} project"
  WriteRegStr HKCU "Software\Classes\${PROJECT_TYPE}\DefaultIcon" "" "${PROGRAM},0"
  WriteRegStr HKCU "Software\Classes\${PROJECT_TYPE}\shell\open\command" "" '"${PROGRAM}" "%1"'
  WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayName" "${NAME}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayIcon" "${PROGRAM}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "InstallLocation" "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "UninstallString" '"$INSTDIR\Uninstall.exe"'
  WriteRegStr HKCU "${UNINSTALL_KEY}" "QuietUninstallString" '"$INSTDIR\Uninstall.exe" /S'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" "NoModify" 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" "NoRepair" 1
SectionEnd

; Only what the program made: a user may have saved reports in its folder.
Section Uninstall
  !insertmacro RemovePrograms
  RMDir /r "$INSTDIR\_internal"
  Delete "$INSTDIR\THIRD-PARTY-LICENCES.txt"
  Delete "$INSTDIR\Uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\${NAME}.lnk"
  Delete "$APPDATA\${NAME}\settings.ini"
  RMDir "$APPDATA\${NAME}"
  RMDir /r "$LOCALAPPDATA\${NAME}\Logs"
  RMDir /r "$LOCALAPPDATA\${NAME}\recovery"
  RMDir "$LOCALAPPDATA\${NAME}"
  DeleteRegKey HKCU "Software\Classes\.rocv"
  DeleteRegKey HKCU "Software\Classes\${PROJECT_TYPE}"
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
SectionEnd
