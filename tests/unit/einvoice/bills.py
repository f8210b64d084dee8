"""One bill in each XML syntax. `sign` is "" or "-"."""

_UBL = "urn:oasis:names:specification:ubl:schema:xsd"
_CEFACT = "urn:un:unece:uncefact:data:standard"


def _element(tag, content):
    if isinstance(content, list):
        return "".join(_element(tag, one) for one in content)
    if isinstance(content, dict):
        content = "".join(_element(*child) for child in content.items())
    return f"<{tag}>{content}</{tag.split()[0]}>"


def _prefixed(tree, prefix):
    """`prefix` chooses by an element's content."""
    if isinstance(tree, list):
        return [_prefixed(one, prefix) for one in tree]
    if not isinstance(tree, dict):
        return tree
    return {f"{prefix(value)}:{tag}": _prefixed(value, prefix) for tag, value in tree.items()}


def ubl(code="380", sign="", root="Invoice"):
    def party(name, street, postcode, town, vat):
        return {
            "PartyName": {"Name": "Trading name"},
            "PostalAddress": address(street, postcode, town),
            "PartyTaxScheme": [
                {"CompanyID": "201/113/40209", "TaxScheme": {"ID": "FC"}},
                {"CompanyID": vat, "TaxScheme": {"ID": "VAT"}},
            ],
            "PartyLegalEntity": {"RegistrationName": name},
        }

    def address(street, postcode, town):
        country = {"IdentificationCode": "DE"}
        return {"StreetName": street, "CityName": town, "PostalZone": postcode, "Country": country}

    def money(**amounts):
        return {f'{tag} currencyID="EUR"': sign + amount for tag, amount in amounts.items()}

    quantity = "InvoicedQuantity" if root == "Invoice" else "CreditedQuantity"
    body = {
        "ID": "R-2026/17",
        "IssueDate": "2026-03-04",
        "DueDate": "2026-04-03",
        f"{root}TypeCode": code,
        "DocumentCurrencyCode": "EUR",
        "InvoicePeriod": {"StartDate": "2026-02-01", "EndDate": "2026-02-28"},
        "OrderReference": {"ID": "PO-9"},
        "BillingReference": {"InvoiceDocumentReference": {"ID": "R-2026/3"}},
        "AccountingSupplierParty": {
            "Party": party("Müller &amp; Söhne", "Hofweg 1", "20095", "Hamburg", "DE136695976")
        },
        "AccountingCustomerParty": {
            "Party": {"PartyIdentification": {"ID": "K-5"}}
            | party("Kunde AG", "Ring 2", "50667", "Köln", "DE811907980")
        },
        "Delivery": {"DeliveryLocation": {"Address": address("Tor 3", "53111", "Bonn")}},
        "PaymentMeans": [
            {"PaymentMandate": {"PayerFinancialAccount": {"ID": "NL91ABNA0417164300"}}},
            {"PayeeFinancialAccount": {"ID": "532013000"}},
            {
                "PaymentID": "RF18539007547034",
                "PayeeFinancialAccount": {
                    "ID": "DE89 3704 0044 0532 0130 00",
                    "FinancialInstitutionBranch": {"ID": "COBADEFFXXX"},
                },
            },
        ],
        "PaymentTerms": {"Note": "30 days\n net"},
        "TaxTotal": [
            {'TaxAmount currencyID="SEK"': sign + "209"},
            money(TaxAmount="19")
            | {
                "TaxSubtotal": money(TaxableAmount="100", TaxAmount="19")
                | {"TaxCategory": {"Percent": "19"}}
            },
        ],
        "LegalMonetaryTotal": money(
            TaxExclusiveAmount="100",
            TaxInclusiveAmount="119",
            AllowanceTotalAmount="3",
            ChargeTotalAmount="5.5",
            PrepaidAmount="20.02",
            PayableRoundingAmount="0.02",
            PayableAmount="99",
        ),
        f"{root}Line": {
            f'{quantity} unitCode="H87"': sign + "400",
            **money(LineExtensionAmount="97.5"),
            "AllowanceCharge": {"ChargeIndicator": "false", **money(Amount="2.5")},
            "Item": {
                "Name": "Screws",
                "SellersItemIdentification": {"ID": "S-4"},
                "ClassifiedTaxCategory": {"Percent": "19"},
            },
            "Price": {'PriceAmount currencyID="EUR"': "25", "BaseQuantity": "100"},
        },
    }
    tag = (
        f'{root} xmlns="{_UBL}:{root}-2" xmlns:cac="{_UBL}:CommonAggregateComponents-2"'
        f' xmlns:cbc="{_UBL}:CommonBasicComponents-2"'
    )
    return _element(tag, _prefixed(body, lambda value: "cbc" if isinstance(value, str) else "cac"))


def cii(code="380", sign=""):
    def party(name, street, postcode, town, vat):
        return {
            "Name": name,
            "PostalTradeAddress": address(street, postcode, town),
            "SpecifiedTaxRegistration": [
                {'ID schemeID="FC"': "201/113/40209"},
                {'ID schemeID="VA"': vat},
            ],
        }

    def address(street, postcode, town):
        return {"PostcodeCode": postcode, "LineOne": street, "CityName": town, "CountryID": "DE"}

    def day(digits):
        return {'DateTimeString format="102"': digits}

    def money(**amounts):
        return {tag: sign + amount for tag, amount in amounts.items()}

    line = {
        "SpecifiedTradeProduct": {"SellerAssignedID": "S-4", "Name": "Screws"},
        "SpecifiedLineTradeAgreement": {
            "GrossPriceProductTradePrice": {"ChargeAmount": "30.0000"},
            "NetPriceProductTradePrice": {"ChargeAmount": "25.0000", "BasisQuantity": "100.0000"},
        },
        "SpecifiedLineTradeDelivery": {'BilledQuantity unitCode="H87"': sign + "400.0000"},
        "SpecifiedLineTradeSettlement": {
            "ApplicableTradeTax": {"RateApplicablePercent": "19.00"},
            "SpecifiedTradeAllowanceCharge": {"ChargeIndicator": {"Indicator": "false"}}
            | money(ActualAmount="2.50"),
            "SpecifiedTradeSettlementLineMonetarySummation": money(LineTotalAmount="97.50"),
        },
    }
    settlement = {
        "PaymentReference": "RF18539007547034",
        "InvoiceCurrencyCode": "EUR",
        "SpecifiedTradeSettlementPaymentMeans": {
            "PayerPartyDebtorFinancialAccount": {"IBANID": "NL91ABNA0417164300"},
            "PayeePartyCreditorFinancialAccount": {"IBANID": "DE89 3704 0044 0532 0130 00"},
            "PayeeSpecifiedCreditorFinancialInstitution": {"BICID": "COBADEFFXXX"},
        },
        "ApplicableTradeTax": money(CalculatedAmount="19.00", BasisAmount="100.00")
        | {"RateApplicablePercent": "19.00"},
        "BillingSpecifiedPeriod": {
            "StartDateTime": day("20260201"),
            "EndDateTime": day("20260228"),
        },
        "SpecifiedTradePaymentTerms": {
            "Description": "30 days net",
            "DueDateDateTime": day("20260403"),
        },
        "SpecifiedTradeSettlementHeaderMonetarySummation": {
            'TaxTotalAmount currencyID="SEK"': sign + "209.00",
            'TaxTotalAmount currencyID="EUR"': sign + "19.00",
        }
        | money(
            ChargeTotalAmount="5.50",
            AllowanceTotalAmount="3.00",
            TaxBasisTotalAmount="100.00",
            RoundingAmount="0.02",
            GrandTotalAmount="119.00",
            TotalPrepaidAmount="20.02",
            DuePayableAmount="99.00",
        ),
        "InvoiceReferencedDocument": {"IssuerAssignedID": "R-2026/3"},
    }
    body = {
        "ExchangedDocument": {
            "ID": "R-2026/17",
            "TypeCode": code,
            "IssueDateTime": day("20260304"),
        },
        "SupplyChainTradeTransaction": {
            "IncludedSupplyChainTradeLineItem": line,
            "ApplicableHeaderTradeAgreement": {
                "SellerTradeParty": party(
                    "Müller &amp; Söhne", "Hofweg 1", "20095", "Hamburg", "DE136695976"
                ),
                "BuyerTradeParty": {"ID": "K-5"}
                | party("Kunde AG", "Ring 2", "50667", "Köln", "DE811907980"),
                "BuyerOrderReferencedDocument": {"IssuerAssignedID": "PO-9"},
            },
            "ApplicableHeaderTradeDelivery": {
                "ShipToTradeParty": {"PostalTradeAddress": address("Tor 3", "53111", "Bonn")}
            },
            "ApplicableHeaderTradeSettlement": settlement,
        },
    }
    tag = (
        f'rsm:CrossIndustryInvoice xmlns:rsm="{_CEFACT}:CrossIndustryInvoice:100"'
        f' xmlns:ram="{_CEFACT}:ReusableAggregateBusinessInformationEntity:100"'
    )
    return _element(tag, {f"rsm:{k}": _prefixed(v, lambda _: "ram") for k, v in body.items()})


def zugferd1(code="380", sign=""):
    xml = cii(code, sign)
    for new, old in [
        (f"{_CEFACT}:CrossIndustryInvoice:100", "urn:ferd:CrossIndustryDocument:invoice:1p0"),
        ("rsm:CrossIndustryInvoice", "rsm:CrossIndustryDocument"),
        ("rsm:Exchanged", "rsm:HeaderExchanged"),
        ("rsm:SupplyChain", "rsm:SpecifiedSupplyChain"),
        ("HeaderTrade", "SupplyChainTrade"),
        ("LineTrade", "SupplyChainTrade"),
        ("HeaderMonetary", "Monetary"),
        ("LineMonetary", "Monetary"),
        ("RateApplicable", "Applicable"),
        ("<ram:IssuerAssignedID>PO-9</ram:IssuerAssignedID>", "<ram:ID>PO-9</ram:ID>"),
    ]:
        xml = xml.replace(new, old)
    return xml
