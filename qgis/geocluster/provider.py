"""The toolbox's entry, and its one setting."""

from processing.core.ProcessingConfig import ProcessingConfig, Setting
from qgis.core import QgsProcessingProvider
from qgis.PyQt.QtGui import QIcon

from . import program, usage
from .algorithm import ICON, Algorithm


class Provider(QgsProcessingProvider):
    def id(self) -> str:
        return "geocluster"

    def name(self) -> str:
        return "geocluster"

    def versionInfo(self) -> str:
        return usage.VERSION

    def icon(self) -> QIcon:
        return QIcon(ICON)

    def svgIconPath(self) -> str:
        return ICON

    def supportsNonFileBasedOutput(self) -> bool:
        return False

    def load(self) -> bool:
        ProcessingConfig.settingIcons[self.name()] = self.icon()
        setting = Setting(self.name(), program.SETTING, "Program", "", valuetype=Setting.FILE)
        ProcessingConfig.addSetting(setting)
        setting.read()
        self.refreshAlgorithms()
        return True

    def unload(self) -> None:
        ProcessingConfig.removeSetting(program.SETTING)

    def loadAlgorithms(self) -> None:
        for tool in usage.TOOLS:
            self.addAlgorithm(Algorithm(tool))
