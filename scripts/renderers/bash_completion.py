"""Completion of commands, options and their choices. Whatever else is typed is a file."""

from . import Json, flag_of

SCRIPT = """\
# Completion for geocluster in bash, and in zsh after bashcompinit.
_geocluster() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} before=${{COMP_WORDS[COMP_CWORD - 1]}} offered=
  # bash cuts --name=value into three words.
  if [[ $word == = ]]; then
    word=
  elif [[ $before == = ]]; then
    before=${{COMP_WORDS[COMP_CWORD - 2]}}
  fi
  if ((COMP_CWORD == 1)); then
    offered="{commands} --help --version"
  elif [[ $word == -* ]]; then
    case ${{COMP_WORDS[1]}} in
{flags}
    esac
  else
    case $before in
{choices}
    esac
  fi
  # shellcheck disable=SC2207 # None has a space, and zsh has no mapfile.
  COMPREPLY=($(compgen -W "$offered" -- "$word"))
}}
complete -o default -F _geocluster geocluster
"""


def cases(words: dict[str, list[str]]) -> str:
    return "\n".join(f'      {key}) offered="{" ".join(own)}" ;;' for key, own in words.items())


def render(usage: Json) -> str:
    options = {command["name"]: command["input_arguments"] for command in usage["sub_algorithms"]}
    flags = {name: [*map(flag_of, own), "--help"] for name, own in options.items()}
    choices = {
        flag_of(option): option["choices"]
        for own in options.values()
        for option in own
        if "choices" in option
    }
    return SCRIPT.format(commands=" ".join(options), flags=cases(flags), choices=cases(choices))
