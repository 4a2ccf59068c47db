#include "input/report_check.hpp"

#include "common/report_rules.hpp"
#include "failure.hpp"

#include <nlohmann/json.hpp>

#include <cmath>
#include <optional>

namespace suri::cli {
namespace {

/// A place within a value, and what is wrong there.
using Flaw = std::optional<std::string>;

class ReportChecker {
public:
    explicit ReportChecker(nlohmann::json const& document) : document_{document} {}

    // NOLINTBEGIN(misc-no-recursion): no rule leads back to itself.
    Flaw check(nlohmann::json const& value, std::string const& name) const {
        std::size_t const bar = name.find('|');
        if (bar != std::string::npos && value.is_null())
            return {};
        nlohmann::json const& rule = rules_.at(name.substr(0, bar));
        if (!fits(value, rule))
            return " must be " + rule.at("expected").get<std::string>();
        if (value.is_array())
            return checkItems(value, rule);
        return value.is_object() ? checkMembers(value, rule) : Flaw{};
    }

private:
    Flaw checkItems(nlohmann::json const& array, nlohmann::json const& rule) const {
        for (std::size_t index = 0; index < array.size(); ++index)
            if (Flaw const flaw = check(array[index], rule.at("items")))
                return fmt::format("[{}]{}", index, *flaw);
        return {};
    }

    Flaw checkMembers(nlohmann::json const& object, nlohmann::json const& rule) const {
        for (auto const& member : rule.at("members").items()) {
            std::string const key = member.key().substr(0, member.key().find('?'));
            auto const found = object.find(key);
            if (found == object.end() && key == member.key())
                return fmt::format(".{} is missing", key);
            if (Flaw const flaw = found != object.end() ? check(*found, member.value()) : Flaw{})
                return fmt::format(".{}{}", key, *flaw);
        }
        auto const categories = rule.find("categories");
        if (categories == rule.end())
            return {};
        auto const further = categories->find(object.value("cat", ""));
        return further != categories->end() ? check(object, *further) : Flaw{};
    }
    // NOLINTEND(misc-no-recursion)

    bool fits(nlohmann::json const& value, nlohmann::json const& rule) const {
        auto const& type = rule.at("type").get_ref<std::string const&>();
        if (!value.is_number())
            return type == value.type_name() && (!value.is_array() || isWithin(rule, double(value.size())));
        // Other programs may have rewritten 1000 as 1000.0 or 1e3.
        auto const number = value.get<double>();
        bool const whole = number == std::floor(number);
        if (type == "index")
            return whole && isWithin(rule, number) && number < double(document_.at(rule.value("of", "")).size());
        return (type == "number" || (type == "integer" && whole)) && isWithin(rule, number);
    }

    static bool isWithin(nlohmann::json const& rule, double number) {
        return number >= rule.value("least", number) && number <= rule.value("most", number);
    }

    nlohmann::json const& document_;
    nlohmann::json const rules_ = nlohmann::json::parse(tools::reportRules);
};

} // namespace

void checkReport(nlohmann::json const& document) {
    if (Flaw const flaw = ReportChecker{document}.check(document, "report"))
        fail("it is not a valid report: {}.", *flaw);
}

} // namespace suri::cli
