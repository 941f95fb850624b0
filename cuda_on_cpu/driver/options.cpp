#include "options.hpp"

#include <cctype>
#include <deque>
#include <optional>

#include "core/text.hpp"
#include "flags.hpp"
#include "refusal.hpp"

namespace isogrid::cc {
namespace {

/// Files of options may name each other, but not for ever.
constexpr int most_option_files = 1000;

const Flag* find_flag(std::string_view name) {
  const std::string wanted = ' ' + std::string{name} + ' ';
  for (const Flag& flag : known_flags())
    if (name.find(' ') == std::string_view::npos &&
        (' ' + std::string{flag.names} + ' ').find(wanted) != std::string::npos)
      return &flag;
  return nullptr;
}

/// A comma after a backslash, or in quotes or parentheses, belongs to the value.
Words split_list(std::string_view list) {
  Words items(1);
  int depth = 0;
  bool quoted = false;
  for (std::size_t at = 0; at < list.size(); ++at) {
    if (list[at] == '"') quoted = !quoted;
    if (list[at] == '(') ++depth;
    if (list[at] == ')') --depth;
    if (list.substr(at).starts_with("\\,"))
      items.back() += list[++at];
    else if (list[at] == ',' && depth == 0 && !quoted && !items.back().starts_with("-Wl"))
      items.emplace_back();
    else
      items.back() += list[at];
  }
  std::erase(items, "");
  return items;
}

/// CMake quotes a whole list inside one argument: -Xcompiler="-fPIC,-g".
std::string_view unquoted(std::string_view value) {
  return value.size() > 1 && value.starts_with('"') && value.find('"', 1) == value.size() - 1
             ? value.substr(1, value.size() - 2)
             : value;
}

/// Whatever nvcc would write, a module here is a shared library that binds to its own kernels and variables.
void aim_at_module(Options& options) {
  if (options.goal != Goal::program && options.goal != Goal::object) return;
  Words files = options.inputs;
  std::erase_if(files, [](const std::string& input) { return input.starts_with('-'); });
  if (files.size() > 1)
    throw usage_error("-" + options.module_ending + " takes one source; compile them one by one");
  if (options.output.empty() && !files.empty())
    options.output =
        options.output_folder / Path{files[0]}.filename().replace_extension(options.module_ending);
  options.goal = Goal::program;
  options.host_flags += {"-fPIC", "-fvisibility=default"};
  options.inputs += {"-shared", "-Wl,-Bsymbolic"};
}

class Parser {
 public:
  explicit Parser(const Words& arguments) : left_(arguments.begin(), arguments.end()) {}

  Options parse() {
    while (!left_.empty()) read(take(""));
    if (!options_.module_ending.empty()) aim_at_module(options_);
    return std::move(options_);
  }

 private:
  std::string take(const std::string& flag) {
    if (left_.empty()) throw usage_error(flag + " needs a value");
    std::string word = std::move(left_.front());
    left_.pop_front();
    return word;
  }

  void include_file(const std::string& path, Quoting quoting) {
    if (++option_files_ > most_option_files)
      throw usage_error("the file of options " + path + " includes itself");
    const std::string content = read_file(path);
    if (content.find('\0') != std::string::npos)
      throw usage_error("the file of options " + path +
                        " holds zero bytes, as UTF-16 does; save it as UTF-8");
    const Words words = split_words(detail::without_byte_order_mark(content), quoting, path);
    left_.insert(left_.begin(), words.begin(), words.end());
  }

  void apply(const Flag& flag, const std::string& name, const std::optional<std::string>& attached) {
    if (flag.value == Flag::Value::none) {
      flag.apply(options_, "");
      return;
    }
    const std::string value = attached ? *attached : take(name);
    for (const std::string& item :
         flag.value == Flag::Value::list ? split_list(unquoted(value)) : Words{value})
      flag.apply(options_, item);
  }

  /// What nvcc would not know goes to the host compiler, as under --forward-unknown-to-host-compiler.
  void forward(const std::string& word) {
    const bool for_linker = word.starts_with("-Wl,") || word == "-rdynamic" || word.starts_with("-static");
    (for_linker ? options_.inputs : options_.host_flags).push_back(word);
  }

  void read(const std::string& word) {
    const std::size_t equals = word.find('=');
    const std::string name = word.substr(0, equals);
    const auto attached = equals != std::string::npos ? std::optional{word.substr(equals + 1)} : std::nullopt;
    const bool is_hosts_werror = word == "-Werror" && (left_.empty() || left_.front().starts_with('-') ||
                                                       std::filesystem::exists(left_.front()));

    if (word.starts_with('@')) {
      include_file(word.substr(1), Quoting::shell);
    } else if (!word.starts_with('-')) {
      if (!word.empty()) options_.inputs.push_back(word);
    } else if (name == "-optf" || name == "--options-file") {
      for (const std::string& path : split_list(attached ? *attached : take(name)))
        include_file(path, Quoting::nvcc);
    } else if (const Flag* const flag = is_hosts_werror ? nullptr : find_flag(name)) {
      apply(*flag, name, attached);
    } else if (const Flag* const letter = find_flag(word.substr(0, 2));
               letter != nullptr && letter->value != Flag::Value::none) {
      apply(*letter, name, word.substr(2));
    } else {
      forward(word);
    }
  }

  std::deque<std::string> left_;
  Options options_;
  int option_files_ = 0;
};

}  // namespace

Options parse_options(const Words& arguments) { return Parser{arguments}.parse(); }

Words split_words(std::string_view text, Quoting quoting, std::string_view origin) {
  Words words(1);
  char quote = 0;
  std::size_t opened_at = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '\\' && at + 1 < text.size() && text[at + 1] != ',') {
      // At the end of a line, a backslash only says that more follows.
      if (text[at + 1] != '\n' && text[at + 1] != '\r') words.back() += text[++at];
    } else if (quote != 0 ? c == quote : c == '"' || (c == '\'' && quoting == Quoting::shell)) {
      quote = quote != 0 ? '\0' : c;
      opened_at = at;
    } else if (quote == 0 && std::isspace(static_cast<unsigned char>(c)) != 0) {
      words.emplace_back();
    } else {
      words.back() += c;
    }
  }
  if (quote != 0) {
    const std::string_view rest = text.substr(opened_at);
    throw usage_error(
        detail::text(origin, ": a quote is never closed: ", rest.substr(0, rest.find_first_of("\r\n"))));
  }
  std::erase(words, "");
  return words;
}

}  // namespace isogrid::cc
